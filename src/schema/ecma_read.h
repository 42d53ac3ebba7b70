/* The state of reading one pattern, private to ecma.c and ecma_char.c. */
#ifndef SCHEMA_ECMA_READ_H
#define SCHEMA_ECMA_READ_H

#include "base/text.h"
#include "schema/ecma.h"

enum { MAX_GROUPS = 1000 };

/* What reading a character gives in place of a code point. */
enum { BAD = -1, SET = -2 };

struct reader {
	struct span rest;
	struct ecma_translation *out;
	struct buf *pcre;
	const char *problem;
	unsigned depth, lookbehinds, groups, loops;
	uint64_t highest_reference;
	struct buf names,
	    wanted_names; /* packed: one for each group, and those referred to early */
	bool closed[MAX_GROUPS + 1];
	/*
	 * ECMA-262 forgets captures at each turn of a loop, rejects an empty turn, and matches a
	 * lookbehind backwards. PCRE2 does not, and a backreference can tell. A bit is a group.
	 */
	uint64_t referred, unreliable;
};

/* Each writes one PCRE2 class: for what follows a [, and for a literal or an escape. */
void ecma_read_class(struct reader *r);
void ecma_read_single(struct reader *r);

/* Keep the first problem, and read no further. */
static inline int32_t
refuse(struct reader *r, const char *problem)
{
	if (r->problem == NULL)
		r->problem = problem;
	r->rest.len = 0;
	return BAD;
}

static inline bool
take(struct reader *r, const char *prefix)
{
	return span_take(&r->rest, prefix);
}

static inline bool
next_is(const struct reader *r, const char *choices)
{
	return r->rest.len > 0 && ascii_among(*r->rest.at, choices);
}

static inline struct span
read_until(struct reader *r, char end, const char *problem)
{
	const char *found = memchr(r->rest.at, end, r->rest.len);

	if (found == NULL || found == r->rest.at) {
		refuse(r, problem);
		return SPAN("");
	}
	struct span text = span_cut(&r->rest, (size_t)(found - r->rest.at));
	span_cut(&r->rest, 1);
	return text;
}

#endif
