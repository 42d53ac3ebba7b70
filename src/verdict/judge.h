/* The tests that one agent.gate.result.v0 must pass. Any thread may judge. */
#ifndef VERDICT_JUDGE_H
#define VERDICT_JUDGE_H

#include "gate/severity.h"
#include "stream/stream.h"
#include "verdict/outcome.h"

/* Zeroed, these are v0's own rules, with every failure reported. */
struct criteria {
	enum severity_rank fail_on; /* where set, it fails, as do higher and unlisted ones */
	bool require_success;       /* the exit code must be 0 */
	bool first_only;            /* stop at a result's first failure */
};

/* One thread's working memory, zeroed at first. */
struct judge_scratch {
	struct buf policy, message, severity, text;
};

void judge_scratch_free(void *scratch);

/* Whether a value says that it is a result. Nothing more is asked of one that does not. */
bool judge_is_result(const struct json *value);

/* Judge a record, of any type, and add the outcome to record->out. Returns its failures. */
uint64_t judge_result(struct record *record, const struct criteria *criteria,
                      struct judge_scratch *scratch);

/* The outcome that judge_result wrote, which is the rest of the note and lasts as long. */
struct outcome judge_outcome(const struct note *note);

#endif
