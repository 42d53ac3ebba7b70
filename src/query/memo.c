#include "query/memo.h"
#include "base/memory.h"
#include "base/table.h"
#include "query/program.h"

enum { MOST_BYTES = 4096 };

bool
memo_find(struct memo *memo, const struct query *query, struct span input, struct span *output)
{
	memo->sought = (struct sought){NULL, query, input, program_debug_lines()};
	if (input.len > MOST_BYTES)
		return false;
	struct remembered *place = &memo->recent[table_hash(input) % COUNT_OF(memo->recent)];

	memo->sought.place = place;
	*output = buf_view(&place->output);
	return place->query == query && span_equal(buf_view(&place->input), input);
}

void
memo_keep(struct memo *memo, struct span output)
{
	const struct sought *sought = &memo->sought;
	struct remembered *place = sought->place;

	if (place == NULL || sought->input.len + output.len > MOST_BYTES ||
	    sought->debug_lines != program_debug_lines())
		return;
	place->query = sought->query;
	place->input.len = place->output.len = 0;
	buf_span(&place->input, sought->input);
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
