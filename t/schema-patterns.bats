#!/usr/bin/env bats
# shellcheck disable=SC1003,SC2016 # patterns are full of backslashes and dollars
load common
load schema-strings

# refused CAUSE PATTERN...
refused() {
	local pattern
	for pattern in "${@:2}"; do
		asks pattern "$pattern"
		gives 2 a
		grep -F -- "$1" out
	done
}

@test "a pattern is unanchored, and ^ and \$ hold only at the ends" {
	asks pattern 'b+' abc ! ac ''
	asks pattern '^a$' a ! 'a\n' '\na' 'a\u0000'
	asks pattern '' '' a
}

@test "a dot is any one character but a line's end" {
	asks pattern '^.$' é 😀 '\u0085' '\u000b' '\u0000' ! '\n' '\r' '\u2028' '\u2029' ab
}

@test "digits and words are ASCII's, and white space is Unicode's" {
	asks pattern '^\d$' 3 ! ٣
	asks pattern '^[\D]$' ٣ ! 3
	asks pattern '^\w$' _ ! é
	asks pattern '^[^\W\d]$' a ! 1 é
	asks pattern 'a\b' aé ! ab
	asks pattern '\B' ab ! aéa
	asks pattern '^\s$' '\u000b' '\u00a0' '\ufeff' '\u2029' ! '\u0085' '\u180e'
	asks pattern '^[^\S\n]$' '\u3000' ! '\n' a
}

@test "escapes name one character each" {
	asks pattern '^\u00e9\u{1F600}\ud83d\ude00\x41$' é😀😀A ! e😀😀A
	asks pattern '^[\ud83d\ude00-\ud83d\ude02]{2}$' 😁😂 ! 😁
	asks pattern '^\cj\0[\b]\/$' '\n\u0000\b/' ! cj
	asks pattern '^\v$' '\u000b' ! '\n'
}

@test "classes may be empty, and know no POSIX names" {
	asks pattern '^[^]$' '\n' 😀 ! ''
	asks pattern '[]' ! a ']' ''
	asks pattern '^[[:alpha:]$' : '[' h ! b
	asks pattern '^[a\-z-]$' - z ! b
}

@test "Unicode properties go by their long and short names" {
	asks pattern '^\p{Letter}\p{Lu}\P{digit}$' éÉx ! éÉ٣ ééx
	asks pattern '^\p{Script=Greek}\p{gc=Nd}\p{White_Space}$' 'α٣ ' ! 'a٣ '
	refused 'Unicode property' '\p{Greek}' '\p{letter}' '\p{Xan}' '\p{sc=Nowhere}'
}

@test "a backreference to a group that took no part is empty" {
	asks pattern '^(?:(a)|b)\1$' aa b ! a ba
	asks pattern '^\k<x>(?<x>a)\k<x>$' aa ! aaa
	asks pattern '^(?:(\w)\1)+$' aabb ! aab
}

@test "lookarounds and repeated groups lose no match" {
	asks pattern '(?=b+?)(?:(.|\1.?)+.?b+?)' ba ! aa
	asks pattern '((a|\1\2\2){2}.+?){2}a?$' aa ! a
	asks pattern '(?<!a)b' cb ! ab
}

@test "other dialects' syntax and broken patterns are refused with their cause" {
	refused 'escape' '\Aa' 'a\z' '\h' '\Qa\E' '\pL' '\_' '\01' '\c1'
	refused '(? must' '(?i)a' '(?>a)' '(?P<x>a)' '(?#a)'
	refused 'nothing to repeat' 'a++' '(*ACCEPT)' '^*'
	refused 'backslash' '[[:alpha:]]' 'a\'
	refused 'never closed' '(a' '[a'
	refused 'closes nothing' 'a)'
	refused 'count' 'a{,2}' 'a{2,1}' 'a{2' 'a{2,3b'
	refused 'a range must run from a lower character' '[z-a]' '[\d-z]'
	refused 'no group' '(a)\2' '\k<x>'
	refused 'same name' '(?<x>a)(?<x>b)'
	refused 'an identifier' '(?<a-b>c)' '(?<1a>c)' '(?<>a)' '(?<a'
	refused "\\k needs a group's name" '(a)\k'
	refused 'over 1000 capturing groups' "$(printf '(a)%.0s' {1..1001})"
	refused 'deep' "$(printf '(%.0s' {1..300})"
}

@test "a pattern that PCRE2 would match differently is refused" {
	refused 'beyond what PCRE2' '(?<=a+)b' '^(?:(a)|b)*\1$' '^(a*)*b\1$' 'a{70000}'
}

@test "a match that hits the limit is an error, under not too" {
	local text=aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaab schema
	for schema in '{"pattern":"^(a+)+$"}' '{"not":{"pattern":"^(a+)+$"}}'; do
		echo "$schema" >schema.json
		gives 2 "$text"
		grep -i limit out
	done
	echo '{"patternProperties":{"^(a+)+$":false}}' >schema.json
	run -2 gate-validate --schema schema.json <<<"{\"$text\":1}"
}

@test "a long honest string does not hit the limit" {
	asks pattern '^(?:[a-z]|%[0-9]{2})*$'
	printf '"%1000000s"\n' '' | tr ' ' a >long.json
	run -0 gate-validate --schema schema.json long.json
}

@test "a search that reads a long string again from each place hits the limit" {
	local pattern
	printf '"%200000s"\n' '' | sed 's/ /ab/g' >long.json
	for pattern in '(ab)+c' '^c|(?:a|b)*c' '(?:[a-z]+,)+c' '^(?:[a-z]+,|[ab])*$' \
		'(?=.*c)a' '^(?:(?!.*c).)*$' '(a)[ab]*\1[cd]'; do
		asks pattern "$pattern"
		run -2 gate-validate --schema schema.json long.json
		[[ $output == *'match limit'* ]]
	done
	for pattern in '(ab)+$' '(?:c|d|e|f|g|h|i|j|k|l|m|n|o|p|b)+$' '^(?!.*c)(?:a|b)*$' '(b)\1|b$'; do
		asks pattern "$pattern"
		gate-validate --schema schema.json long.json
	done
	asks pattern '(?:ac)+'
	run -1 gate-validate --schema schema.json long.json
}
