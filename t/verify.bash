# What the tests of agent-gate-verify share. Each starts beside a copy of the example's evidence.
# shellcheck disable=SC2034 # for the tests
load common

EXAMPLE=$TOP/examples/evidence-chain
HEAD=$(cat "$EXAMPLE/head")
RUN=3f6c1d52-8a47-4b0e-9c15-72d0e4a9b631

setup() {
	cd "$BATS_TEST_TMPDIR" || return
	cp -r "$EXAMPLE/evidence" e
	cat e/*.jsonl >all
	mkdir tmp
	export TMPDIR=$PWD/tmp
}

# verify STATUS ARGUMENT...: the status must be this, the verdict agree, and nothing be left behind.
verify() {
	local expected=$1 status=0
	shift
	${VERIFY:-agent-gate-verify} "$@" >result.json 2>said || status=$?
	cat result.json said
	[ "$status" -eq "$expected" ]
	ended "$expected"
}

ended() {
	run "-$(($1 > 0))" agent-gate-decide result.json
	has exit_code "$1"
	[ -z "$(ls -A tmp)" ]
}

has() {
	grep -Eq "^ *\"$1\": $2,?\$" result.json
}

findings() {
	[ "$(grep -c '"severity"' result.json)" -eq "$1" ]
}

# Whether the result gives as missing evidence something that holds this text.
lacks() {
	grep -B1 '"policy": "agent-gate.missing-evidence"' result.json | grep -qF -- "$1"
}

# Copy records, turning the example's call into one that was refused.
refuse() {
	sed 's/"allow"/"deny"/; s/"success"/"denied"/; s/"tool_call"/"tool_deny"/' "$@"
}
