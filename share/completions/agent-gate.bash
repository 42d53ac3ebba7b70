# Completion in bash. The words come from the command's own --help, so they cannot drift from it.
# shellcheck shell=bash

# Print the words that may stand at the cursor, a word a line; fail where a file does.
_agent_gate_words() {
	local program=${1/#\~\//$HOME/} current=$2 previous=$3 help subcommands word
	help=$("$program" --help 2>/dev/null) || return
	subcommands=$(sed -nE 's/^  ([a-z][a-z-]*) .*/\1/p' <<<"$help")
	if ((COMP_CWORD > 1)) && [[ $'\n'$subcommands$'\n' == *$'\n'"${COMP_WORDS[1]}"$'\n'* ]]; then
		help=$("$program" "${COMP_WORDS[1]}" --help 2>/dev/null) || return
	fi
	for word in "${COMP_WORDS[@]:0:COMP_CWORD}"; do
		[[ $word != -- ]] || return
	done

	# The words of a choice are in lower case or have a bar; other values are named in capitals.
	local value=" $previous ([^ "$'\n'"]+)" rows
	rows=$(sed -nE 's/^ +(-., )?(--[^ ]+( [^ ]+)?).*/ \2/p' <<<"$help")
	if [[ $previous =~ ^--[a-z0-9-]+$ && $rows =~ $value ]]; then
		value=${BASH_REMATCH[1]}
		[[ $value == *[[:lower:]\|]* ]] && echo "${value//|/$'\n'}"
	elif [[ $current == -* ]]; then
		cut -d ' ' -f 2 <<<"$rows"
	else
		((COMP_CWORD == 1)) && [[ $subcommands ]] && echo "$subcommands"
	fi
}

_agent_gate() {
	local current=${COMP_WORDS[COMP_CWORD]} previous=${COMP_WORDS[COMP_CWORD - 1]} words word
	# bash cuts --name=value into three words.
	if [[ $current == = ]]; then
		current=
	elif [[ $previous == = ]]; then
		previous=${COMP_WORDS[COMP_CWORD - 2]}
	fi
	COMPREPLY=()
	words=$(_agent_gate_words "$1" "$current" "$previous") || return 0
	compopt +o default 2>/dev/null
	while read -r word; do
		[[ $word != "$current"* ]] || COMPREPLY+=("$word")
	done <<<"$words"
}

complete -o default -F _agent_gate agent-gate-{decide,policy-result,run,verify} \
	gate-{audit,canon,chain,controls,hash,normalize,reduce,report,result,select,sign,validate}
