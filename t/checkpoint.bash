# What the tests of checkpoints share. Each starts with a key, a ledger of 7 and its checkpoint.
load common
load chain

ORIGIN=example.com/paid

setup() {
	cd "$BATS_TEST_TMPDIR" || return
	need openssl
	new_key log
	ledger r 7 >l
	checkpoint l >note
}

new_key() {
	openssl genpkey -algorithm ed25519 -out "$1.key"
	openssl pkey -in "$1.key" -pubout -out "$1.pem"
}

checkpoint() {
	gate-chain checkpoint --key log.key --origin "$ORIGIN" "$@"
}

check_proof() {
	gate-chain check-proof --checkpoint-key log.pem "$@"
}

# refuses STATUS WORDS COMMAND...: it prints nothing, and says these words.
refuses() {
	local status=0
	"${@:3}" >out 2>said || status=$?
	cat out said
	[ "$status" -eq "$1" ] && [ ! -s out ] && grep -qF -- "$2" said
}

# disproves POLICY ARGUMENT...: check-proof fails with just this finding.
disproves() {
	local status=0
	check_proof "${@:2}" >findings || status=$?
	cat findings
	[ "$status $(wc -l <findings)" = "1 1" ] && grep -qF "\"gate.chain.$1\"" findings
}
