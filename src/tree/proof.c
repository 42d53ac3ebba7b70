#include "tree/proof.h"

#define PROOF_MARK "c2sp.org/tlog-proof@v1"

int
proof_parse(struct proof *proof, struct lines *lines)
{
	struct tree_path *path = &proof->path;
	struct span line = lines_next(lines);

	if (!span_is(line, PROOF_MARK))
		return lines_refuse(lines, "a proof's first line, " PROOF_MARK, line);
	/* Nothing authenticates the extra data, so nothing here may depend on it. */
	if (span_starts(line = lines_next(lines), "extra "))
		line = lines_next(lines);

	struct span index = line;
	if (!span_take(&index, "index ") || !line_number(&path->index, index))
		return lines_refuse(lines, "'index' and a number", line);
	for (path->count = 0; (line = lines_next(lines)).len > 0; path->count++) {
		if (path->count == TREE_LEVELS)
			return fault_set(lines->fault, "no proof has over %d hashes", TREE_LEVELS);
		if (!line_hash(&path->siblings[path->count], line))
			return lines_refuse(lines, "a hash in base64, or an empty line", line);
	}
	return checkpoint_parse(&proof->checkpoint, lines);
}

void
proof_write(struct buf *out, const struct proof *proof)
{
	buf_string(out, PROOF_MARK "\nindex ");
	buf_number(out, proof->path.index);
	buf_char(out, '\n');
	for (size_t i = 0; i < proof->path.count; i++)
		line_add_hash(out, &proof->path.siblings[i]);
	buf_char(out, '\n');
	buf_span(out, proof->checkpoint.note);
}
