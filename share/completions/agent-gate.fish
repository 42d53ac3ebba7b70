# Completion in fish. The words come from the command's own --help, so they cannot drift from it.

# Print the words that may stand at the cursor, each with its description; fail where a file does.
function __agent_gate_words
    set -l words (commandline -opc)
    set -l current (commandline -ct)
    set -l program (string replace -r '^~/' $HOME/ -- $words[1])
    contains -- -- $words; and return 1
    command -q $program; or return 1
    set -l help ($program --help 2>/dev/null)
    set -l subcommands (string replace -rf '^  ([a-z][a-z-]*) +' '$1\t' -- $help)
    if set -q words[2]; and contains -- $words[2] (string replace -r '\t.*' '' -- $subcommands)
        set help ($program $words[2] --help 2>/dev/null)
    end
    # A long row has its description on the next line.
    set help (string replace -ra '\n {8}' '  ' -- (string join \n -- $help | string collect))
    set -l rows (string replace -rf -- '^ +(?:-., )?(--)' '$1' $help)

    set -l option $words[-1]
    set -l prefix ''
    if string match -q -- '--*=*' "$current"
        set option (string replace -r '=.*' '' -- $current)
        set prefix $option=
    end
    set -l value (string replace -rf -- '^'(string escape --style=regex -- $option)' (\S+).*' '$1' $rows)
    if set -q value[1]
        # The words of a choice are in lower case or have a bar; other values are named in capitals.
        string match -qr '[a-z|]' -- $value; and printf '%s\n' $prefix(string split '|' -- $value)
    else if string match -q -- '-*' "$current"
        string replace -r '^(\S+).*?  +' '$1\t' -- $rows
    else
        not set -q words[2]; and set -q subcommands[1]; and printf '%s\n' $subcommands
    end
end

for program in agent-gate-{decide,policy-result,run,verify} \
    gate-{audit,canon,chain,controls,hash,normalize,reduce,report,result,select,sign,validate}
    complete -c $program -e
    complete -c $program -f -n '__agent_gate_words >/dev/null' -a '(__agent_gate_words)'
end
