/*
 * jq programs, run on values that our reader has accepted. Only this folder calls libjq.
 *
 * A program sees its input and its arguments, and nothing else: no ~/.jq, environment, module,
 * further input or clock. One that aborts, or runs past its time limit, ends the process with a
 * message and status 2. Call all of this while the process has one thread: see record_ask.
 */
#ifndef QUERY_QUERY_H
#define QUERY_QUERY_H

#include "base/diag.h"
#include "base/options.h"
#include "json/json.h"

enum { QUERY_SECONDS = 10 };

struct query_options {
	const char *name;       /* what messages call the program; it must outlive the query */
	struct arguments pairs; /* NAME and VALUE of each string variable */
	bool with_module;       /* gate.jq's definitions are in scope */
	long seconds;           /* of processor time for one value; 0 for QUERY_SECONDS */
};

/* Returns NULL with the cause in *fault, and in fault->line the program's line or 0. */
struct query *query_compile(const char *program, const struct query_options *options,
                            struct fault *fault);

void query_free(struct query *query);

/* One value that a program put out. It, and the text that is taken from it, last for one emit. */
struct query_output;

/* The type of an output's member, JSON_ABSENT where it has none; or with NULL, of the output. */
enum json_type query_output_type(const struct query_output *output, const char *member);

/* The text of a member that is a string; empty for any other. */
struct span query_output_text(const struct query_output *output, const char *member);

/*
 * Hand each output to emit, which returns 0, or -1 with a cause. Returns 0, or -1 with a cause in
 * *fault where the program raised an error or halted, or emit failed. Set fault->file and
 * fault->line first, or zero them: a message that ends the process names them. emit runs no query.
 */
int query_run(struct query *query, const struct json *input,
              int (*emit)(void *context, const struct query_output *output, struct fault *fault),
              void *context, struct fault *fault);

enum query_answer { QUERY_FAILED = -1, QUERY_FALSE, QUERY_TRUE };

/*
 * Run a condition, which must give exactly one true or false, with no error and no halt. All else
 * is QUERY_FAILED, with a cause in *fault. Compare the answer with QUERY_TRUE, and never with 0.
 */
enum query_answer query_holds(struct query *query, const struct json *input, struct fault *fault);

#endif
