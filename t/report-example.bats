#!/usr/bin/env bats
# examples/report, from evidence to its two pages.
load common

@test "the example assesses and reports on its evidence, as recorded and as edited" {
	run -0 "$TOP/examples/report/make-reports" out
	[[ $output == *Check01*"VERDICT: PASS"*Check19*"VERDICT: FAIL"* ]]
	[ "$(jq -s -c '[length, any(.status == "FAIL")]' out/recorded.checks.jsonl)" = '[19,false]' ]
	[ "$(jq -s -c '[length, any(.status == "FAIL")]' out/edited.checks.jsonl)" = '[19,true]' ]
	grep -q payments.refund out/recorded.html
	run -1 grep gate.link. out/recorded.html
	grep -q gate.link. out/edited.html
	run -1 grep 'pence' out/edited.html
}

@test "the example overwrites nothing" {
	mkdir out
	run -2 "$TOP/examples/report/make-reports" out
	[ "$(ls out)" = "" ]
}
