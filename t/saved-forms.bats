#!/usr/bin/env bats
# A file as people save it gives the clean file's result, or a message that names the cause.
load common
load saved-forms

setup_file() {
	export CLEAN=$BATS_FILE_TMPDIR/clean XDG_STATE_HOME=$BATS_FILE_TMPDIR/state
	mkdir "$CLEAN" "$BATS_FILE_TMPDIR/first"
	cd "$CLEAN" && make_samples
	cd ../first && save_samples clean && read_samples >../expected
}

same_as_clean() {
	diff "$CLEAN/../expected" -
}

# reads_alike FORM
reads_alike() {
	save_samples "$1"
	read_samples | same_as_clean
}

@test "the clean samples give the statuses in the table" {
	diff <(awk 'NF { print $1, $2, $3 }' <<<"$READERS") <(cut -d ' ' -f 1-3 "$CLEAN/../expected")
}

@test "CRLF" { reads_alike crlf; }
@test "a BOM" { reads_alike bom; }
@test "no last newline" { reads_alike no-last-newline; }
@test "blank lines" { reads_alike blank-lines; }
@test "reordered keys" { reads_alike reordered; }

@test "indentation, except where a format is one of lines" {
	save_samples indented
	read_samples | grep -vxFf "$CLEAN/../expected" >other
	run -1 grep -v -e "^2 [a-z]*\.note .* => .*: expected .*, and found '    " \
		-e '^2 .* append l .* => .*its last line is no sound event' other
}

# refuses_encoding FORM [EXCEPTION]
refuses_encoding() {
	save_samples "$1"
	read_samples >got
	run -1 grep -vE -e '^[12] .* => .*(not|invalid).* UTF-8' \
		-e '^2 .* append l .* => .*its last line is no sound event' ${2:+-e "$2"} got
}

@test "UTF-16 is refused as not being UTF-8" { refuses_encoding utf-16; }
@test "so is Latin-1, except beside a key" { refuses_encoding latin-1 '^0 k(eys|\.pem|\.key) '; }

@test "other letter case: in a suffix or a severity it is the same, in a hash or a key it is named" {
	mkdir keys
	cp "$CLEAN/k.pem" keys/k.PEM
	gate-sign check --keys keys --subject "$CLEAN/auditor" "$CLEAN/envelope.json"
	sed s/CRITICAL/critical/ "$CLEAN/fail.json" >fail.json
	diff <(gate-reduce "$CLEAN/fail.json") <(gate-reduce fail.json)
	sed s/policy_violations/Policy_Violations/ "$CLEAN/fail.json" >fail.json
	run -1 gate-reduce fail.json
	[[ $output == *'invalid policy violation evidence'* ]]
	sed s/sha256:/SHA256:/ "$CLEAN/ledger.json" >ledger.json
	run -1 gate-chain verify ledger.json
	[[ $output == *'64 lower-case hex digits'* ]]
	sed s/require:/Require:/ "$CLEAN/rules.yaml" >rules.yaml
	run -2 gate-reduce --rules rules.yaml "$CLEAN/pass.json"
	[[ $output == *'unknown key "Require"'* ]]
}

@test "odd file names" {
	odd=$'-odd "a" \'b\' *?[c] $(d) `e` \\ %s;\n\351Z'
	save_samples clean "$odd"
	read_samples "$odd" >got
	iconv -f UTF-8 -t UTF-8 got | sed 's/-odd[^Z]*Z//g' | same_as_clean
}

@test "a Turkish locale, with its decimal comma and dotless i, in a far time zone" {
	need localedef
	localedef -i tr_TR -f ISO-8859-9 ./dotless || skip "the sources of locales are not installed"
	save_samples clean
	export LOCPATH=$PWD TZ=XXX-13:45
	[ "$(LC_ALL=dotless env printf %.1f 1)" = 1,0 ]
	LC_ALL=dotless read_samples | same_as_clean
}
