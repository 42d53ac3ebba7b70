# Each record, and then copies of it with one member deleted, retyped or changed.
# $enums holds arrays of words: a member that has one word of an array is given the others in turn.

def letters($n): "x" * $n;
def copies($n): [range($n) as $_ | .];

# Values on both sides of every bound that a contract sets.
def near:
	if type == "string" then
		. as $word
		| "", letters(9, 10, 15, 16, 49, 50), ascii_upcase, .[1:], .[:-1], . + "0", . + "\n",
		([$enums[] | select(index([$word]))[]] | unique[]),
		(select(startswith("sha256:")) | "GENESIS", "sha256:" + (.[7:] | ascii_upcase)),
		(select(startswith("2026-")) | "2026-02-30" + .[10:], .[:10], .[:19])
	elif type == "number" then -1, -0.01, 0, 0.79, 0.8, 1, 1.01, 2, 2.01
	elif type == "array" then .[:1], . + ., (.[0] | strings | copies(50, 51))
	elif type == "object" then . + {unheard_of: 1}
	else empty
	end;

., . + {unheard_of: 1},
(paths as $path
	| delpaths([$path]),
	setpath($path; null, true, 7, 0.5, "x", [], {}, (getpath($path) | near)))
