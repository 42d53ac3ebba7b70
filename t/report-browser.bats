#!/usr/bin/env bats
# The report in Chromium. The checks are in t/browser/report.js, and all run in one browser.
# Each also fails on a message in the console, a dialog, or a request for anything but the page.
load common

# Print why the browser cannot be driven, or nothing.
obstacle() {
	if [ -n "${AGENT_GATE_SANITIZER-}" ]; then
		echo "the browser is not run under a sanitizer"
	elif ! command -v chromium >/dev/null; then
		echo "chromium is not installed"
	elif ! node -e 'require.resolve("playwright-core")' 2>/dev/null; then
		echo "playwright-core is not on NODE_PATH; .ci/run installs it"
	fi
}

# Each test does the skipping, since older versions of bats fail on a skip here.
setup_file() {
	OBSTACLE=$(obstacle)
	export OBSTACLE
	[ -z "$OBSTACLE" ] || return 0
	cd "$BATS_FILE_TMPDIR" || return
	python3 "$TOP/t/browser/pages.py"
	CHROMIUM=$(command -v chromium) HOME=$PWD node "$TOP/t/browser/report.js" >log
}

holds() {
	[ -z "$OBSTACLE" ] || skip "$OBSTACLE"
	sed -n "s/^$1: //p" "$BATS_FILE_TMPDIR/log"
	grep -qx "ok $1" "$BATS_FILE_TMPDIR/log"
}

@test "the verdict and its reason come first" {
	holds verdict
}

@test "violations are listed worst first, and filtered by severity or policy" {
	holds filter
}

@test "search takes plain text in any letter case, and works together with the filter" {
	holds search
}

@test "a call opens to show its chain, where the broken link is marked in words" {
	holds call
}

@test "a violation leads to its call, even one that a search had hidden" {
	holds link
}

@test "the keyboard reaches the search, the filter and the calls" {
	holds keyboard
}

@test "without JavaScript all is shown, and calls still open" {
	holds scriptless
}

@test "a phone does not scroll sideways, however long the evidence's words" {
	holds phone
}

@test "the page follows the reader's dark mode" {
	holds dark
}

@test "markup, script, quotes and control characters in any input show as text" {
	holds hostile
}
