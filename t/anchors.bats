#!/usr/bin/env bats
# Every cell of the table in gate-ledger(5): which tampering each anchor detects.
load common
load chain

sign_as() {
	gate-chain seal --reseal --key "$1.key" --key-id writer
}

# Lines 1 to 2 are one chain, and lines 3 to 6 another.
setup_file() {
	cd "$BATS_FILE_TMPDIR" || return
	gate-sign keygen writer
	gate-sign keygen forger
	gate-sign keygen --algorithm EdDSA log
	mkdir keys && mv writer.pem keys/
	{ ledger a 2 | sign_as writer && ledger b 4 | sign_as writer; } >honest
	gate-chain checkpoint --key log.key --origin example.org/log honest >kept
}

setup() {
	cd "$BATS_FILE_TMPDIR" || return
	anchor_none=(--hashes-only)
	anchor_head=(--hashes-only --head "$(hash_at honest 2)" --head "$(hash_at honest 6)")
	anchor_keys=(--keys keys)
	anchor_checkpoint=(--hashes-only --checkpoint kept --checkpoint-key log.pem)
}

# The table's rows, as "tampering|none|head|keys|checkpoint".
table() {
	sed -nE '/^\.It .*( Ta (yes|no)){4}$/ { s/^\.It //; s/ Ta /|/gp; }' "$TOP/man/gate-ledger.5"
}

rewrite_as() {
	pick honest 1 2 && pick honest 3 4 5 6 | sed 2s/paid/owed/ | sign_as "$1"
}

add_as() {
	cat honest && ledger b 5 | sign_as "$1" | tail -n 1
}

tamper() {
	case $1 in
	"an event is edited") sed 4s/paid/owed/ honest ;;
	"the first event is removed") sed 1d honest ;;
	"an inner event is removed") sed 4d honest ;;
	"an event is repeated") sed 4p honest ;;
	"a chain's events swap places") pick honest 1 2 3 5 4 6 ;;
	"the last line is torn") sed '6s/.\{20\}$//' honest ;;
	"the last event is removed") sed 6d honest ;;
	"a whole chain is removed") sed 1,2d honest ;;
	"two chains swap places") pick honest 3 4 5 6 1 2 ;;
	"a forger rewrites the ledger") rewrite_as forger ;;
	"an insider rewrites the ledger") rewrite_as writer ;;
	"a forger adds an event") add_as forger ;;
	"an insider adds an event") add_as writer ;;
	"a signature is stripped") sed '4s/"signature":"[^"]*"/"signature":""/' honest ;;
	"white space is added") sed 's/,"/, "/g' honest ;;
	*) return 1 ;;
	esac
}

# detects FIELDS OPTION...: verify fails in just those rows with a yes among these fields.
detects() {
	local row expected rows
	holds "${@:2}" honest
	mapfile -t rows < <(table)
	[ "${#rows[@]}" -eq 15 ]
	for row in "${rows[@]}"; do
		echo "$row"
		tamper "${row%%|*}" >tampered
		run -1 cmp -s honest tampered
		expected=$(cut -d '|' -f "$1" <<<"$row" | awk '{ print /yes/ }')
		run "-$expected" gate-chain verify "${@:2}" tampered
	done
}

@test "hashes alone detect what the manual says" {
	detects 2 "${anchor_none[@]}"
}

@test "the heads detect what the manual says" {
	detects 3 "${anchor_head[@]}"
}

@test "the keys detect what the manual says" {
	detects 4 "${anchor_keys[@]}"
}

@test "a checkpoint detects what the manual says" {
	detects 5 "${anchor_checkpoint[@]}"
}

@test "anchors add up" {
	detects 4,5 "${anchor_keys[@]}" "${anchor_checkpoint[@]:1}"
	detects 3-5 "${anchor_keys[@]}" "${anchor_checkpoint[@]:1}" "${anchor_head[@]:1}"
}

@test "with --covered, a checkpoint detects an added event" {
	add_as writer >tampered
	finds checkpoint-passed@7 "${anchor_checkpoint[@]}" --covered tampered
}

@test "an old checkpoint fits a ledger that was cut back to it" {
	sed 6d honest >old
	gate-chain checkpoint --key log.key --origin example.org/log old >old-checkpoint
	holds --keys keys --checkpoint old-checkpoint --checkpoint-key log.pem old
}

@test "the example of a ledger's life ends as it should, and leaves nothing behind" {
	mkdir "$BATS_TEST_TMPDIR/tmp"
	TMPDIR=$BATS_TEST_TMPDIR/tmp run -0 "$TOP/examples/ledger-life/life"
	[[ $output == *"gate-chain: 151 events in 1 chain"* ]]
	[ "${lines[-1]}" = "Every step ended as expected." ]
	rmdir "$BATS_TEST_TMPDIR/tmp"
}
