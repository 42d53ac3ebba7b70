# For tests of what a schema asks of a string. Each TEXT is the inside of a JSON string.

# gives STATUS TEXT...: each text, checked against schema.json, ends in this status.
gives() {
	local want=$1 text got
	shift
	for text; do
		got=0
		printf '"%s"\n' "$text" | gate-validate --schema schema.json >out 2>&1 || got=$?
		[ "$got" = "$want" ] && continue
		echo "$(<schema.json) on \"$text\": status $got, not $want: $(<out)"
		return 1
	done
}

# asks KEYWORD VALUE [VALID...] [! INVALID...]: VALUE is spelled without JSON's escapes.
asks() {
	local value=${2//\\/\\\\} want=0 text
	printf '{"%s":"%s"}\n' "$1" "$value" >schema.json
	for text in "${@:3}"; do
		if [ "$text" = '!' ]; then want=1; else gives "$want" "$text" || return; fi
	done
}
