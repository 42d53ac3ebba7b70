/*
 * What jq programs lately made of short inputs, in bounded memory. A program sees nothing but its
 * input, and records repeat the parts that it reads. A zeroed memo is ready.
 */
#ifndef QUERY_MEMO_H
#define QUERY_MEMO_H

#include "query/query.h"

struct memo {
	struct remembered {
		const struct query *query;
		struct buf input, output;
	} recent[512];

	struct sought {
		struct remembered *place; /* NULL where the input is too long */
		const struct query *query;
		struct span input;
		uint64_t debug_lines;
	} sought;
};

/* Whether the output is known. *output is then on loan until the next memo_keep. */
bool memo_find(struct memo *memo, const struct query *query, struct span input,
               struct span *output);

/* Keep the output for what memo_find has just missed, unless that run printed something too. */
void memo_keep(struct memo *memo, struct span output);

void memo_free(struct memo *memo);

#endif
