# Ledgers to test with, and what gate-chain makes of them.

# ledger RUN COUNT: one chain of COUNT events.
ledger() {
	awk -v run="$1" -v count="$2" 'BEGIN {
		for (n = 1; n <= count; n++)
			printf "{\"tenant_id\":\"t\",\"run_id\":\"%s\",\"n\":%d,\"note\":\"paid\"}\n", run, n
	}' | gate-chain seal
}

# pick FILE LINE...: those lines, in that order.
pick() {
	awk -v order="${*:2}" '{ text[NR] = $0 } END {
		count = split(order, line, " ")
		for (i = 1; i <= count; i++) print text[line[i]]
	}' "$1"
}

# hash_at FILE LINE
hash_at() {
	sed -n "$2"'s/.*"event_hash": *"\([^"]*\)".*/\1/p' "$1"
}

# rival FILE LINE: a sound event with the predecessor of that line of a one-chain ledger.
rival() {
	sed "$2s/paid/owed/;$2q" "$1" | gate-chain seal --reseal | tail -n 1
}

# finds 'FAULT@LINE...' ARGUMENT...: verify fails with exactly these findings, in order.
finds() {
	local status=0 found
	gate-chain verify "${@:2}" >findings 2>summary || status=$?
	found=$(sed 's/.*"gate\.chain\.\([a-z-]*\)","severity":"CRITICAL"/\1/
		s/,"source".*"line":/@/; s/[,}].*//' findings | paste -sd ' ' -)
	[ "$status $found" = "1 $1" ] && return
	echo "wanted status 1 and: $1"
	echo "got status $status and: $found"
	cat summary
	return 1
}

# holds ARGUMENT...
holds() {
	gate-chain verify "$@" >findings && [ ! -s findings ]
}

# padded: the object on standard input, with spaces that bring it just under the limit on a value.
padded() {
	local record
	read -r record
	printf %s "${record%\}}"
	head -c $(((256 << 20) - ${#record} - 100)) /dev/zero | tr '\0' ' '
	echo '}'
}
