/*
 * ECMA-262 regular expressions in Unicode mode, as JSON Schema uses them: unanchored, with no
 * flags. Link with $(PCRE2_LIBS).
 */
#ifndef SCHEMA_PATTERN_H
#define SCHEMA_PATTERN_H

#include "base/diag.h"

/* Never changed once compiled, so threads may share one. */
struct pattern;

/* What one thread needs to match any pattern. A zeroed one is ready. */
struct pattern_scratch {
	void *data, *context, *stack;
};

enum pattern_result {
	PATTERN_NO,
	PATTERN_YES,
	PATTERN_LIMIT, /* too much backtracking or memory: no answer, so the job cannot be done */
};

/* NULL where source is refused. The fault's cause then says why, without quoting the pattern. */
struct pattern *pattern_compile(struct span source, struct fault *fault);
void pattern_free(struct pattern *pattern);

/* Text must be valid UTF-8, but for unpaired surrogates, which may keep their three bytes. */
enum pattern_result pattern_match(const struct pattern *pattern, struct span text,
                                  struct pattern_scratch *scratch);
void pattern_scratch_free(struct pattern_scratch *scratch);

#endif
