/*
 * A user's rules: jq conditions that each result must meet. gate-rules(5) has the format.
 * They can only add failures. Call all of this from the process's first thread.
 */
#ifndef VERDICT_RULES_H
#define VERDICT_RULES_H

#include "base/options.h"
#include "verdict/outcome.h"
#include "json/parse.h"

struct rules {
	/* Set by the caller; both may be zero. */
	struct arguments files;
	long seconds; /* the limit for one rule on one result; 0 for the default */

	/* Set by rules_load. */
	struct buf *texts; /* what each file held */
	struct rule *list;
	size_t count, room;

	struct json_parser parser;
	struct buf failures, message;
};

/* Read and compile every file. Returns 0, or -1 with the first mistake in *fault. */
int rules_load(struct rules *rules, struct fault *fault);

/*
 * Add a failure to the outcome for each rule that the result does not meet, or only for the first.
 * The outcome's failures then last until the next call. Returns 0, or -1 with a cause.
 */
int rules_apply(struct rules *rules, struct span result, bool first_only, struct outcome *outcome,
                struct fault *fault);

void rules_free(struct rules *rules);

#endif
