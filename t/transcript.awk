# Read the transcripts under EXAMPLES in an mdoc page, and write their commands as one sh script.
# With -v printed=FILE, compare what that script printed with the page instead.
# HACKING.md describes a transcript.

BEGIN {
	END_MARK = "@@ end of command @@"
	split("e \\ - - (rs \\ (aq ' (dq \" (ga ` (ha ^ (ti ~", pairs, " ")
	for (i = 1; i in pairs; i += 2)
		glyph[pairs[i]] = pairs[i + 1]
	glyph["&"] = ""
}

function complain(line, cause) {
	print FILENAME ":" line ": " cause
	failed = 1
}

function refuse(cause) {
	print FILENAME ":" FNR ": " cause | "cat >&2"
	failed = refused = 1
	exit
}

# A line as the reader of the page sees it.
function unescape(rest,    text, at, name) {
	while ((at = index(rest, "\\")) > 0) {
		name = substr(rest, at + 1, substr(rest, at + 1, 1) == "(" ? 3 : 1)
		if (!(name in glyph))
			refuse("the escape \\" name " is not known here; a backslash is \\e")
		text = text substr(rest, 1, at - 1) glyph[name]
		rest = substr(rest, at + 1 + length(name))
	}
	return text rest
}

function line_matches(pattern, text,    parts, last, i, at) {
	last = split(pattern, parts, /\.\.\./)
	if (last < 2)
		return pattern "" == text ""
	if (substr(text, 1, length(parts[1])) != parts[1] "")
		return 0
	text = substr(text, length(parts[1]) + 1)
	for (i = 2; i < last; i++) {
		if (parts[i] == "")
			continue
		if ((at = index(text, parts[i])) == 0)
			return 0
		text = substr(text, at + length(parts[i]))
	}
	at = length(text) - length(parts[last])
	return at >= 0 && substr(text, at + 1) == parts[last] ""
}

# Whether command n's expected lines, from i on, match the lines that it printed, from j on.
function lines_match(n, i, j) {
	for (; i <= wants[n] && want[n, i] != "..."; i++)
		if (j > gots || !line_matches(want[n, i], got[j++]))
			return 0
	if (i > wants[n])
		return j > gots
	for (; j <= gots + 1; j++)
		if (lines_match(n, i + 1, j))
			return 1
	return 0
}

# Read the next command's output into got. Returns 0 where the script ended before the command did.
function read_output(    line) {
	for (gots = 0; (getline line <printed) > 0;) {
		if (line == END_MARK) {
			gots -= got[gots] == ""
			return 1
		}
		got[++gots] = line
	}
	return 0
}

function compare(n,    ended, i) {
	ended = read_output()
	if (ended && lines_match(n, 1, 1))
		return 1
	complain(line_of[n], ended ? "the output differs" : "the shell ended here")
	print "$ " command[n]
	for (i = 1; i <= wants[n]; i++)
		print "page: " want[n, i]
	for (i = 1; i <= gots; i++)
		print " got: " got[i]
	return ended
}

function write_script(    n) {
	# The mark passes the status on, for a transcript's "echo $?".
	print "end_of_command() { set -- $?; printf '\\n%s\\n' '" END_MARK "'; return $1; }"
	for (n = 1; n <= commands; n++)
		print command[n] "\nend_of_command"
}

/^\.Sh / { in_examples = $2 == "EXAMPLES" }
in_examples && /^\.Bd .*-literal/ { state = "start"; next }
/^\.Ed/ { state = "" }
state == "" || /^\.\\"/ { next }
/^[.']/ { refuse("a line that starts with . or ' is a macro; put \\& before it") }

{ text = unescape($0) }

text ~ /^\$ / {
	command[++commands] = substr(text, 3)
	line_of[commands] = FNR
	state = "command"
	next
}
state == "command" && text ~ /^>( |$)/ {
	command[commands] = command[commands] "\n" substr(text, 3)
	next
}
state == "start" { refuse("a transcript starts with a command, after \"$ \"") }
{
	want[commands, ++wants[commands]] = text
	state = "output"
}

END {
	if (!refused && printed == "")
		write_script()
	else if (!refused)
		for (n = 1; n <= commands && compare(n); n++)
			continue
	exit failed
}
