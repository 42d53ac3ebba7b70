#!/usr/bin/env bats
# shellcheck disable=SC2094 # rival only reads
# Each kind of fault is found at its own line, under its own name, and once.
load common
load chain

# damage KIND LINE [OTHER]: standard input, with one fault.
damage() {
	awk -v kind="$1" -v at="$2" -v other="${3:-0}" '{ text[NR] = $0 } END {
		if (kind == "edit") sub(/paid/, "owed", text[at])
		if (kind == "tear") text[at] = substr(text[at], 1, other)
		if (kind == "swap") { held = text[at]; text[at] = text[other]; text[other] = held }
		if (kind == "repeat") text[other] = text[other] "\n" text[at]
		for (i = 1; i <= NR; i++) if (kind != "delete" || i != at) print text[i]
	}'
}

@test "an edit to the content, the link, the hash or the number" {
	ledger a 5 >l
	zeros=sha256:$(printf %064d 0)
	for line in 1 3 5; do
		for edit in s/paid/owed/ 's/"sequence_number":./&0/' 's/"n":./"n":1e999/' \
			's/"prev_event_hash":"[^"]*/"prev_event_hash":"'"$zeros/" \
			's/"event_hash":"[^"]*/"event_hash":"'"$zeros/"; do
			sed "$line$edit" l | finds "hash-mismatch@$line"
		done
	done
}

@test "an edit is found in either of two events that are hashed together, and in one left over" {
	for length in 0 700 300 70000 40 900; do
		printf '{"a":"paid","b":"%0*d","z":"paid"}\n' "$length" 0
	done | gate-chain seal >whole
	for count in 1 2 3 5 6; do
		head -n "$count" whole >l
		holds l
		for ((line = 1; line <= count; line++)); do
			for which in 1 2; do
				sed "${line}s/paid/owed/$which" l >edited
				finds "hash-mismatch@$line" edited
			done
		done
	done
	ledger a 5000 | sed '1500s/paid/owed/;3001s/paid/owed/;$s/paid/owed/' >edited
	for jobs in 1 4; do
		finds 'hash-mismatch@1500 hash-mismatch@3001 hash-mismatch@5000' -j "$jobs" edited
	done
}

@test "an edit whose hash was made anew" {
	ledger a 5 >l
	for line in 1 3; do
		{ head -n $((line - 1)) l && rival l $line && tail -n +$((line + 1)) l; } |
			finds "replaced@$line"
	done
}

@test "a hash_chain that is stripped or damaged" {
	ledger a 5 >l
	for line in 1 3 5; do
		sed "$line"'s/"hash_chain":{[^}]*},//' l | finds "unsealed@$line"
		sed "$line"'s/"event_hash":"sha/"event_hash":"SHA/' l | finds "damaged@$line"
		sed "$line"'s/"prev_event_hash":"/&x/' l | finds "damaged@$line"
	done
}

@test "a deletion" {
	ledger a 5 >l
	sed 1d l | finds missing@1
	sed 3d l | finds missing@3
	sed 2,4d l | finds missing@2
	sed '2d;4d' l | finds 'missing@2 missing@3'
	sed 3d l | finds missing@3 --head "$(hash_at l 5)"
	sed 5d l | finds 'head-mismatch@4 head-missing' --head "$(hash_at l 5)"
}

@test "a swap, near or far, and a move" {
	ledger a 6 >l
	for pair in 1:2 3:4 5:6 2:4 2:5 1:6; do
		damage swap "${pair%:*}" "${pair#*:}" <l | finds "missing@${pair%:*} reordered@${pair#*:}"
	done
	pick l 1 3 4 5 2 6 | finds 'missing@2 reordered@5'
	pick l 1 5 2 3 4 6 | finds 'missing@2 reordered@5'
}

@test "a repeat, of one line or of many" {
	ledger a 5 >l
	for pair in 1:1 3:3 5:5 1:5 2:4; do
		damage repeat "${pair%:*}" "${pair#*:}" <l | finds "repeated@$((${pair#*:} + 1))"
		grep -q "at line ${pair%:*}\"" findings
	done
	pick l 1 2 3 4 2 3 4 5 | finds repeated@5
}

@test "a fork, whichever branch goes on" {
	ledger a 5 >l
	for line in 2 3 5; do
		rival l $line >other
		sed "${line}r other" l | finds "forked@$((line + 1))"
		sed "$((line - 1))r other" l | finds "forked@$((line + 1))"
	done
	{ cat l && rival l 1; } | finds restarted@6
}

@test "a torn line, wherever it is cut" {
	ledger a 5 >l
	for line in 1 3 5; do
		for length in 1 5 13 17 120; do
			damage tear $line $length <l | finds "torn@$line"
		done
	done
	head -c -20 l | finds torn@5
}

@test "faults far apart are each reported" {
	ledger a 20 >l
	sed '2s/paid/owed/; 5s/$/\nnoise/; 9d; 13p; 17s/.$//' l |
		finds 'hash-mismatch@2 torn@6 missing@10 repeated@14 torn@18'
}

@test "random faults in randomly interleaved chains" {
	for run in a b c; do ledger $run 12 >$run; done
	RANDOM=2027
	for _ in $(seq 12); do
		awk -v seed=$RANDOM 'BEGIN {
			for (left = 36; left > 0;) {
				seed = (seed * 75 + 74) % 65537
				if ((getline line <substr("abc", seed % 3 + 1, 1)) > 0) { print line; left-- }
			}
		}' >l
		holds l

		run=abc n=$((RANDOM % 11 + 1))
		run=${run:RANDOM%3:1}
		at=$(grep -n "\"$run\",\"n\":$n," l | cut -d: -f1)
		next=$(grep -n "\"$run\",\"n\":$((n + 1))," l | cut -d: -f1)
		later=$((next + RANDOM % (37 - next)))
		length=$((RANDOM % 200 + 1))
		echo "run $run, event $n, lines $at, $next and $later, length $length"

		damage edit "$at" <l | finds "hash-mismatch@$at"
		damage delete "$at" <l | finds "missing@$((next - 1))"
		damage swap "$at" "$next" <l | finds "missing@$at reordered@$next"
		damage repeat "$at" $later <l | finds "repeated@$((later + 1))"
		damage tear "$at" $length <l | finds "torn@$at"
		rival "$run" $((n + 1)) >other
		sed "${later}r other" l | finds "forked@$((later + 1))"
	done
}

@test "a repeat or a fork too far back to name still fails" {
	ledger a 40000 >l
	pick l 1 | finds repeated@1 l -
	pick l 2 | finds missing@1 l -
	rival l 2 | finds missing@1 l -
	rival l 10000 | finds forked@1 l -
}

@test "the findings are the same for any -j, and a byte at a time" {
	ledger a 20000 | sed '7d; 20s/.$//; 5000s/paid/owed/; 9000p; 15000s/,.*/,/; 19000d' >l
	expected='missing@7 torn@19 hash-mismatch@4999 repeated@9000 torn@15000 missing@19000'
	finds "$expected" -j 1 <l
	mv findings one
	finds "$expected" -j 8 <l
	cmp findings one
	head -n 30 l | dribble | finds 'missing@7 torn@19'
	head -n 2 one | cmp - findings
}

@test "thousands of interleaved chains" {
	need python3
	python3 - >l <<'PYTHON'
import hashlib, json
heads = ["GENESIS"] * 3000
for n in range(1, 4):
    for run, prev in enumerate(heads):
        event = {"run_id": str(run), "sequence_number": n, "hash_chain": {"prev_event_hash": prev}}
        text = json.dumps(event, sort_keys=True, separators=(",", ":"))
        heads[run] = "sha256:" + hashlib.sha256(text.encode()).hexdigest()
        event["hash_chain"]["event_hash"] = heads[run]
        print(json.dumps(event))
PYTHON
	gate-chain head l | cmp - <(hash_at l '6001,$')
	damage delete 4000 <l | finds missing@6999
	damage swap 4000 7000 <l | finds 'missing@4000 reordered@7000'
}

@test "an event with no canonical form has no hash, not even zero" {
	printf '{"a":5.0,"b":"\\ud800","hash_chain":{"prev_event_hash":"GENESIS","event_hash":"sha256:%064d"}}\n' 0 >l
	finds hash-mismatch@1 l
	grep -q 'it cannot be hashed: an unpaired surrogate' findings
}
