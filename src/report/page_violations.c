#include "report/page_parts.h"

static const char *const rank_names[] = {
    [SEVERITY_UNLISTED] = "OTHER", [SEVERITY_INFO] = "INFO", [SEVERITY_LOW] = "LOW",
    [SEVERITY_MEDIUM] = "MEDIUM",  [SEVERITY_HIGH] = "HIGH", [SEVERITY_CRITICAL] = "CRITICAL",
};

/* The rows of a table of counts, and a filter's choice for each. */
struct tally {
	struct buf rows, options;
};

static struct tally
tally_ranks(const struct report_model *model)
{
	struct tally tally = {0};

	for (int rank = SEVERITY_CRITICAL; rank >= SEVERITY_UNLISTED; rank--) {
		if (model->by_rank[rank] == 0)
			continue;
		FILL(&tally.rows, "rank", WORD("rank", rank_names[rank]),
		     COUNT("count", model->by_rank[rank]));
		FILL(&tally.options, "option", WORD("name", rank_names[rank]));
	}
	return tally;
}

static struct tally
tally_policies(const struct report_model *model)
{
	struct tally tally = {0};

	for (size_t i = 0; i < model->policies.count; i++) {
		const struct report_policy *policy = &model->policies.at[i];

		FILL(&tally.rows, "policy", TEXT("name", policy->name),
		     WORD("rank", rank_names[policy->rank]), COUNT("count", policy->count));
		FILL(&tally.options, "option", TEXT("name", policy->name));
	}
	return tally;
}

static void
tally_free(struct tally *tally)
{
	buf_free(&tally->rows);
	buf_free(&tally->options);
}

static void
add_violation(struct buf *out, const struct report_finding *violation)
{
	struct buf place = {0}, call = {0};

	page_place(&place, violation->place);
	FILL(out, "violation", WORD("rank", rank_names[violation->rank]),
	     TEXT("severity", violation->severity), TEXT("policy", violation->policy),
	     TEXT("message", violation->message), TEXT("node", violation->node),
	     PARTS("place", place), TEXT("call", page_digits(&call, violation->call)));
	buf_free(&place);
	buf_free(&call);
}

void
page_violations(struct buf *out, const struct report_model *model)
{
	struct tally ranks = tally_ranks(model), policies = tally_policies(model);
	struct buf rows = {0};
	bool renamed = false; /* some severity is counted under another name */

	for (size_t i = 0; i < model->violations.count; i++) {
		const struct report_finding *violation = &model->violations.at[i];

		add_violation(&rows, violation);
		renamed |= violation->rank != SEVERITY_UNLISTED &&
		           !span_is(violation->severity, rank_names[violation->rank]);
	}
	FILL(out, "violations", COUNT("total", model->violations.total), PARTS("ranks", ranks.rows),
	     PARTS("rank_options", ranks.options), PARTS("policies", policies.rows),
	     PARTS("policy_options", policies.options), PARTS("rows", rows),
	     FLAG("renamed", renamed), COUNT("more", LEFT_OUT(model->violations)));
	tally_free(&ranks);
	tally_free(&policies);
	buf_free(&rows);
}
