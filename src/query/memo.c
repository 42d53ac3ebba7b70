#include "query/memo.h"
#include "base/memory.h"
#include "base/table.h"

enum { MOST_BYTES = 4096 };

bool
memo_find(struct memo *memo, const struct query *query, struct span input, struct span *output)
{
	if (input.len > MOST_BYTES)
		return false;
	memo->place = &memo->recent[table_hash(input) % COUNT_OF(memo->recent)];
	*output = buf_view(&memo->place->output);
	return memo->place->query == query && span_equal(buf_view(&memo->place->input), input);
}

void
memo_keep(struct memo *memo, const struct query *query, struct span input, struct span output)
{
	struct remembered *place = memo->place;

	if (input.len + output.len > MOST_BYTES)
		return;
	place->query = query;
	place->input.len = place->output.len = 0;
	buf_span(&place->input, input);
	buf_span(&place->output, output);
}

void
memo_free(struct memo *memo)
{
	for (size_t i = 0; i < COUNT_OF(memo->recent); i++) {
		buf_free(&memo->recent[i].input);
		buf_free(&memo->recent[i].output);
	}
}
