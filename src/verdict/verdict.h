/*
 * Fold files of results into a verdict. Evidence that is missing or cannot be read is a failure
 * like any other, so nothing here returns an error. Only the first failure is kept: a caller that
 * wants them all takes each outcome as it comes.
 */
#ifndef VERDICT_VERDICT_H
#define VERDICT_VERDICT_H

#include "verdict/judge.h"
#include "verdict/rules.h"

struct verdict {
	/* Set by the caller; all may be zero. */
	struct criteria criteria;
	struct rules rules; /* loaded; verdict_free frees them */
	struct arguments expected_nodes;
	bool allow_empty; /* an input with no result is no failure */
	bool hints_empty; /* the command has --allow-empty, so a reason may name it */
	bool need_file;   /* with no file named, fail and leave standard input alone */
	void (*observe)(void *context, const struct outcome *outcome);  /* in input order */
	void (*file_done)(void *context, const char *file, bool whole); /* read to its end? */
	void *context;

	/* Set by verdict_reduce. While observe runs, they do not yet include its outcome. */
	uint64_t result_count, failure_count;
	struct buf reason, policy; /* the first failure's, or those of a PASS; not escaped */

	struct expected *expected; /* sorted by node */
	struct buf failures;       /* of one result, its rules' included */
};

/* Read all of the stream's files. Its first stage is set here; any others are the caller's. */
void verdict_reduce(struct verdict *verdict, struct stream stream);

/*
 * The steps of verdict_reduce, for a stage of the caller's that finds results among other values.
 * From each, verdict_judge ends the note; from take, verdict_take reads that rest of it.
 */
void verdict_begin(struct verdict *verdict);
void verdict_judge(const struct verdict *verdict, struct record *record,
                   struct judge_scratch *scratch);
int verdict_answer(struct verdict *verdict, struct note *question, struct buf *out);
int verdict_take(struct verdict *verdict, struct note *note);
void verdict_add_empty(struct verdict *verdict, const char *file);
void verdict_add_unread(struct verdict *verdict, const char *file, const struct fault *fault);
void verdict_end(struct verdict *verdict);

static inline bool
verdict_passes(const struct verdict *verdict)
{
	return verdict->failure_count == 0;
}

void verdict_free(struct verdict *verdict);

#endif
