/* What other commands have stated: results, violations and the rows of an assessment. */
#ifndef REPORT_STATED_H
#define REPORT_STATED_H

#include "base/table.h"
#include "report/log.h"
#include "verdict/outcome.h"

struct stated {
	struct report_model *model;
	struct store *store;
	struct log *log;

	uint64_t failed_checks;
	bool verified;         /* some result is agent-gate-verify's */
	struct table sessions; /* of struct digest: the ledger heads that results name */

	struct report_result *passing;
	size_t passing_count;
	struct buf policy, severity, message, file, text;
};

void stated_begin(struct stated *stated, struct report_model *model, struct store *store,
                  struct log *log);

/* Each of these takes a value of its sort. */
void stated_violation(struct stated *stated, const struct json *violation);
void stated_policy_result(struct stated *stated, const struct json *document);
void stated_check(struct stated *stated, const struct json *row);
void stated_result(struct stated *stated, const struct json *result, const struct outcome *outcome);

/* List the grounds for a FAIL that an outcome gives. */
void stated_failures(struct stated *stated, const struct outcome *outcome);

/* Complete the model's results. */
void stated_finish(struct stated *stated);
void stated_free(struct stated *stated);

#endif
