/*
 * A user's rules: jq conditions that each result must meet. gate-rules(5) has the format.
 * They can only add failures. query.h says where they may run.
 */
#ifndef VERDICT_RULES_H
#define VERDICT_RULES_H

#include "base/options.h"
#include "stream/stream.h"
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
	struct buf message;
};

/* Read and compile every file. Returns 0, or -1 with the first mistake in *fault. */
int rules_load(struct rules *rules, struct fault *fault);

/*
 * Pack a failure for each rule that the result in a question does not meet, or only for the first.
 * Returns 0, or -1 with a cause.
 */
int rules_apply(struct rules *rules, const struct note *question, bool first_only,
                struct buf *failures);

void rules_free(struct rules *rules);

#endif
