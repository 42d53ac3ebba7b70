#!/usr/bin/env bats
# Checkpoints and proofs, against Go's sumdb/note and sumdb/tlog.
load checkpoint

setup_file() {
	export GO111MODULE=off GOPATH=${GOPATH:+$GOPATH:}/usr/share/gocode CGO_ENABLED=0
	export GO_TLOG=$BATS_FILE_TMPDIR/go-tlog
	if go list golang.org/x/mod/sumdb/tlog >/dev/null 2>&1; then
		go build -o "$GO_TLOG" "$TOP/t/checkpoint.go"
	fi
}

# Write hashes, and in cases a line "SIZE LINE": each leaf of small trees, and some of large ones.
prepare() {
	[ -x "$GO_TLOG" ] || skip "Go or its golang.org/x/mod is not installed"
	ledger r 1025 >l
	sed 's/.*"event_hash":"\([^"]*\)".*/\1/' l >hashes
	awk 'BEGIN {
		for (size = 1; size <= 9; size++)
			for (line = 1; line <= size; line++) print size, line
		count = split("11 15 16 17 31 32 33 100 255 256 257 683 1023 1024 1025", sizes)
		for (i = 1; i <= count; i++)
			printf "%d 1\n%d %d\n%d %d\n", sizes[i], sizes[i], sizes[i] * 2 / 3, sizes[i], sizes[i]
	}' >cases
}

@test "Go accepts our checkpoints and proofs" {
	prepare
	while read -r size line; do
		[ -e "cp.$size" ] || head -n "$size" l | checkpoint >"cp.$size"
		gate-chain prove --line "$line" --checkpoint "cp.$size" l >"proof.$size.$line"
	done <cases
	run -0 "$GO_TLOG" check "$ORIGIN" log.pem hashes proof.*
	[ "$output" = "$(wc -l <cases) proofs hold" ]
	sed 3d proof.9.2 >edited
	run -1 "$GO_TLOG" check "$ORIGIN" log.pem hashes edited
}

@test "we accept Go's checkpoints and proofs, with a witness's signature on them" {
	prepare
	"$GO_TLOG" make "$ORIGIN" log.pem hashes <cases
	while read -r size line; do
		[ "$line" -gt 1 ] || holds --checkpoint "cp.$size" --checkpoint-key log.pem l
		sed -n "${line}p" l | check_proof "proof.$size.$line"
	done <cases
}
