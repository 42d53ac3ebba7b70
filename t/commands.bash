# Every command and subcommand of the product.

commands() {
	grep -lE '^main\(|^#!' "$TOP"/src/cmd/*.c "$TOP"/bin/agent-gate-* | sed 's|.*/||; s|\.c$||'
}

subcommands() {
	"$1" --help | awk '/^usage: .* SUBCOMMAND/ { has = 1 } has && /^  [a-z]/ { print $1 }'
}

# Call a function with each command, and with each "command subcommand".
for_all() {
	local command subcommand
	for command in $(commands); do
		echo "$command"
		"$1" "$command"
		for subcommand in $(subcommands "$command"); do
			echo "$command $subcommand"
			"$1" "$command" "$subcommand"
		done
	done
}
