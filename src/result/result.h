/*
 * One agent.gate.result.v0, assembled from evidence. Nothing here fails: evidence that cannot be
 * had is said on standard error, and becomes a CRITICAL violation, so that the result fails.
 */
#ifndef RESULT_RESULT_H
#define RESULT_RESULT_H

#include "audit/audit.h"
#include "result/violations.h"

struct result {
	const char *node, *tool;
	const char *agent_id;    /* NULL or empty for the tool */
	struct arguments copies; /* pairs of a file, and a copy that messages name in its place */
	struct audit audit;
	struct violations found, missing;
};

/* clang-format off */
#define OPTIONS_RESULT(result) \
	{"node", "NAME", "the step or machine that the result is for", .text = &(result).node}, \
	{"tool", "NAME", "the agent's tool", .text = &(result).tool}, \
	{"agent-id", "ID", "the agent (default: the tool)", .text = &(result).agent_id}
/* clang-format on */

void result_lacks(struct result *result, struct span reason);

/* Take the audit from a file that "gate-audit gather" wrote. */
void result_read_audit(struct result *result, const char *file);

/* Add a policy result's violations. earlier is NULL, or names a copy of what file once held. */
void result_read_policy(struct result *result, const char *file, const char *earlier);

/* The same from text. This one fails: it returns 0, or -1 with a cause that it has not said. */
int result_add_policy(struct result *result, struct span text, struct fault *fault);

/* Write the result to standard output. */
void result_write(const struct result *result);

void result_free(struct result *result);

#endif
