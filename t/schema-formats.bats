#!/usr/bin/env bats
# shellcheck disable=SC1003,SC2088 # backslashes and tildes are the texts under test
load common
load schema-strings

@test "dates and times are RFC 3339's, on real days" {
	asks format date-time 2024-02-29T00:00:00Z 2026-01-31t09:30:00.5+01:00 1998-12-31T23:59:60Z \
		! 2026-02-30T00:00:00Z 2026-01-31T09:30:00 '2026-01-31 09:30:00Z' \
		2026-01-31T09:30:00+0100 2026-01-31T09:30:00+01 1998-12-31T22:59:60Z
	asks format date 2000-02-29 ! 1900-02-29 2026-1-31
	asks format time 09:30:00Z ! 09:30:00 24:00:00Z
	asks format duration P1Y2M3DT4H5M6S PT36H P2W P1M2D ! P PT P1YT P1Y2W P2D1Y P1D2H P1 PT0.5S
}

@test "a UUID has its digits and dashes in every place" {
	local id=0123abcd-ABCD-4ef0-89ab-0123456789EF i
	asks format uuid $id ! urn:uuid:$id "$id\\n" "${id//-/}"
	for i in 0 8 15 16 18 23 31 35; do
		gives 1 "${id:0:i}g${id:i+1}"
	done
	gives 1 "-${id:1}" "${id/-/0}"
}

@test "a finding says what the format expects, and --no-format makes none" {
	asks format date ! tomorrow
	grep -F 'a date such as 2026-01-31' out
	run -0 gate-validate --no-format --schema schema.json <<<'"tomorrow"'
}

@test "host names and addresses" {
	local label
	label=$(printf 'a%.0s' {1..63})
	asks format hostname 1host a-b.example "$label.com" \
		! '' . a. -a a- a_b é.com "a$label.com" "$label.$label.$label.$label"
	asks format idn-hostname bücher.example ! -ü.example 'ü ü'
	asks format ipv4 192.0.2.1 ! 192.0.2 192.0.2.256 192.0.2.01 '192.0.2.1\u0000'
	asks format ipv6 :: 2001:db8::1 ::ffff:192.0.2.1 ! 1::2::3 12345:: fe80::1%eth0
}

@test "email addresses" {
	asks format email a.b+c@example.com '\"a @\\\"b\"@example.com' 'a@[192.0.2.1]' 'a@[IPv6:::1]' \
		! a @example.com a@ a..b@example.com 'a b@example.com' é@example.com 'a@[::1]' '\"a@b'
	asks format idn-email é@bücher.example ! é
}

@test "URIs, IRIs and templates" {
	asks format uri 'https://u:p@[::1]:80/a%20b?q=/#f' urn:a:b file:///a 'a://[v1.x]' \
		! /a //a 1a:b 'a:b c' a:%2 a:%g0 a:%0g a://b:c a://b@c@d a:é 'a:#b#'
	asks format uri-reference '' ../a '#b' //a ./a:b ! :a '\\a' '#é'
	asks format iri 'https://é.example/ü?\ue000#ö' ! /é a:%g0é 'a:\ue000' 'a:\uffff'
	asks format iri-reference /é ! 'é é'
	asks format uri-template '' '/a/{b}{?c.d,e*,f:10}' ! '{' '}' '{}' '{a,}' '{a:0}' '{a..b}' 'a b'
}

@test "pointers and regular expressions" {
	asks format json-pointer '' / /a~0~1/0 ! a '#/a' /~ /~2
	asks format relative-json-pointer 0 '1#' 10/a 0+1/a ! '' /a 01 -1 '0##'
	asks format regex '^(a|b)+' '(?<=a+)b' ! '(a' '\\a' '(?i)a'
}

@test "the JSON Schema Test Suite's format tests pass" {
	need_shared
	need jq
	local file
	for file in "$SHARED"/reference/json-schema/optional/format-*.json; do
		jq '{prefixItems: [.[] | (.schema | {format}) as $schema | .tests[] |
			if .valid then $schema else {not: $schema} end]}' "$file" >schema.json
		jq '[.[].tests[].data]' "$file" >data.json
		run -0 gate-validate --schema schema.json data.json
	done
}
