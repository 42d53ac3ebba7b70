#!/usr/bin/env bats
# Each shell offers what --help lists, for every command and subcommand.
# shellcheck disable=SC2016,SC2317 # the dollars are for other shells, and for_all calls expect
load common
load commands

# Add to "expected" what is typed, a colon, and the words that a tab should then offer.
expect() {
	"$@" --help | awk -v typed="$*" '
		function offer(line, words, sorter) {
			printf "%s:", line
			fflush()
			sorter = "LC_ALL=C sort | tr -d \"\\n\""
			printf "%s", words | sorter
			close(sorter)
			print ""
		}
		/^  [a-z]/ { subcommands = subcommands " " $1 "\n" }
		sub(/^ +(-., )?--/, "--") {
			options = options " " $1 "\n"
			if ($0 !~ /^[^ ]+ [^ ]*[a-z|]/) next
			gsub(/\|/, "\n ", $2)
			offer(typed " " $1 " ", " " $2 "\n")
		}
		END {
			offer(typed " --", options)
			if (subcommands) offer(typed " ", subcommands)
		}' >>expected
}

# Compare a shell's answers with --help. The shell reads typed lines and writes as expect does.
agrees() {
	[ -z "${AGENT_GATE_SANITIZER-}" ] || skip "the completions are not compiled"
	for_all expect >/dev/null
	printf '%s\n' 'gate-chain sti: stitch' 'gate-canon --dialect p: python' \
		'gate-reduce --fail-on H: HIGH' 'gate-normalize --denied L: LOW' \
		'gate-chain link --without t: trace' "${@:2}" >>expected
	grep -qx 'gate-canon --dialect : jcs python' expected
	touch evidence.jsonl
	cut -d : -f 1 expected | "$1" >offered
	diff -u expected offered
}

files=('gate-canon ev: evidence.jsonl' 'gate-chain verify --checkpoint ev: evidence.jsonl')

@test "bash completes what --help lists, and leaves files to readline" {
	in_bash() {
		bash -c '. "$1"
		while IFS= read -r line; do
			read -ra COMP_WORDS <<<"${line/=/ = }"
			[[ $line != *" " ]] || COMP_WORDS+=("")
			COMP_CWORD=$((${#COMP_WORDS[@]} - 1))
			[[ $(complete -p "$COMP_WORDS") == *"-o default -F _agent_gate "* ]] || exit
			_agent_gate "$COMP_WORDS"
			echo "$line:" $(printf "%s\n" "${COMPREPLY[@]}" | LC_ALL=C sort)
		done' - "$TOP/share/completions/agent-gate.bash"
	}
	agrees in_bash 'gate-canon ev:' 'gate-chain verify --checkpoint ev:' \
		'gate-canon --dialect=p: python' 'agent-gate-run -- ls --:'
}

@test "zsh completes what --help lists, and files" {
	need zsh timeout
	in_zsh() {
		timeout 120 zsh -f "$TOP/t/complete.zsh" "$TOP/share/completions"
	}
	agrees in_zsh "${files[@]}" 'gate-canon --dialect=p: python'
}

@test "fish completes what --help lists, and files" {
	need fish
	in_fish() {
		fish --no-config -c 'source $argv[1]
		while read -l line
			echo "$line:" (complete -C "$line" | cut -f 1 | LC_ALL=C sort)
		end' "$TOP/share/completions/agent-gate.fish"
	}
	agrees in_fish "${files[@]}" 'gate-canon --dialect=p: --dialect=python'
}
