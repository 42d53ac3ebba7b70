# Type each line of standard input and a tab into a real zsh, and print the line and its matches.
# usage: zsh -f t/complete.zsh FOLDER-OF-COMPLETIONS
zmodload zsh/zpty
cat >setup.zsh <<'END'
fpath=($1 $fpath)
autoload -U compinit && compinit -u -D
compadd() {
	local -a found
	if (( ! ${@[(I)-[ODA]]} )); then
		builtin compadd -O found "$@"
		print -rl -- $found >>matches
	fi
	builtin compadd "$@"
}
finish() { zle complete-word; BUFFER=; print FINISHED }
zle -N finish
bindkey '^I' finish
unsetopt autolist
END
zpty shell TERM=vt100 zsh -fi
zpty -w shell "source ./setup.zsh ${(q)1}; print RE''ADY"
zpty -r shell screen '*READY*' || exit
while IFS= read -r line; do
	: >matches
	zpty -wn shell $line$'\t'
	zpty -r shell screen '*FINISHED*' || exit
	print -r -- "$line:" ${(u)$(LC_ALL=C sort matches)}
done
zpty -d shell
