/* What came of judging one result, or of failing to find one: a place and its failures. */
#ifndef VERDICT_OUTCOME_H
#define VERDICT_OUTCOME_H

#include "base/buf.h"

struct failure {
	struct span policy, message;
	struct span severity; /* of a violation, normalised; empty for any other failure */
};

/* All of it is borrowed, and its text is the evidence's own: escape it to show it. */
struct outcome {
	bool judged;      /* there was a value to judge */
	struct span node; /* as the result names it; empty where it names none */
	const char *file; /* NULL where no file is concerned */
	uint64_t line;    /* 0 where no line is */
	uint64_t failure_count;
	struct span failures; /* packed, in order: take them off a copy with failure_unpack */
};

void failure_pack(struct buf *out, const struct failure *failure);
struct failure failure_unpack(struct span *packed);

/* Add what to call an outcome: its node, cut if very long; else its file; else "agent-gate". */
void outcome_name(struct buf *out, const struct outcome *outcome);

/* Add a failure's reason: its message, after "NAME: " where a value was judged. */
void outcome_reason(struct buf *out, const struct outcome *outcome, const struct failure *failure);

#endif
