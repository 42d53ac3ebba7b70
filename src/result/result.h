/*
 * One agent.gate.result.v0, assembled from evidence. Nothing here fails: evidence that cannot be
 * had is said on standard error, and becomes a CRITICAL violation, so that the result fails.
 */
#ifndef RESULT_RESULT_H
#define RESULT_RESULT_H

#include "audit/audit.h"
#include "result/violations.h"

struct result {
	const char *node, *tool, *agent_id;
	struct audit audit;
	struct violations found, missing;
};

void result_lacks(struct result *result, struct span reason);

/* Take the audit from a file that "gate-audit gather" wrote. */
void result_read_audit(struct result *result, const char *file);

/* Add a policy result's violations. earlier is NULL, or names a copy of what file once held. */
void result_read_policy(struct result *result, const char *file, const char *earlier);

/* Write the result to standard output. */
void result_write(const struct result *result);

void result_free(struct result *result);

#endif
