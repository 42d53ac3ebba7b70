/* A list of violations, read from policy results and kept as a gate result spells them. */
#ifndef RESULT_VIOLATIONS_H
#define RESULT_VIOLATIONS_H

#include "base/diag.h"
#include "json/json.h"

/* Zeroed, it is empty. */
struct violations {
	struct buf packed; /* each one's JSON text, for span_unpack */
	size_t count;
	bool critical; /* whether any is */
};

void violations_add(struct violations *list, struct span policy, struct span severity,
                    struct span message);

/*
 * Add those of a policy result: an object with policy_violations, or a bare array.
 * Returns 0, or -1 with the cause of the first fault; what could be read is added even then.
 */
int violations_read(struct violations *list, const struct json *document, struct fault *fault);

/* Add all of earlier, and then what later has beyond it: one that both hold counts once. */
void violations_merge(struct violations *list, const struct violations *earlier,
                      const struct violations *later);

void violations_free(struct violations *list);

#endif
