/* Comparing two facts, and putting what is wrong into words. */
#include <inttypes.h>

#include "link/join.h"
#include "link/read.h"

static const char *const field_names[FIELDS] = {
    [FIELD_DECISION] = "policy_decision_id",
    [FIELD_EVENT] = "ledger_event_id",
    [FIELD_APPROVAL] = "hitl_approval_id",
    [FIELD_REQUEST_HASH] = "request_hash",
    [FIELD_RESPONSE_HASH] = "response_hash",
    [FIELD_RUN] = "run_id",
    [FIELD_TRACE] = "trace_id",
    [FIELD_TENANT] = "tenant_id",
    [FIELD_ENVIRONMENT] = "environment",
    [FIELD_AGENT] = "agent_instance_id",
    [FIELD_TOOL] = "tool_name",
    [FIELD_POLICY_BUNDLE] = "policy_bundle_hash",
    [FIELD_TOOL_SCHEMA] = "tool_schema_hash",
    [FIELD_PROMPT_BUNDLE] = "prompt_bundle_hash",
    [FIELD_INVARIANT_BUNDLE] = "invariant_bundle_hash",
};

static void
add_name(struct join *join, const struct fact *fact)
{
	enum claim_kind kind = sort_of(join, fact).kind;

	if (kind == CLAIM_STEP)
		buf_printf(&join->message, "trace step %" PRId64, fact->time);
	else
		buf_printf(&join->message, "the %s", claim_kind_name(kind));
}

void
join_blame(struct join *join, const char *policy, const struct fact *fact, const char *before,
           const struct fact *other, const char *after)
{
	struct buf *message = &join->message;
	const char *file;
	uint64_t line;

	mark_call_broken(join, policy, fact, other);
	message->len = 0;
	add_name(join, fact);
	buf_printf(message, " %s", before);
	if (other != NULL) {
		buf_char(message, ' ');
		add_name(join, other);
		file = fact_place(join->facts, other, &line);
		buf_printf(message, " at %s:%" PRIu64 "%s", file, line, after);
	}
	file = fact_place(join->facts, fact, &line);

	struct finding finding = finding_broken(policy, buf_view(message), file, line);
	findings_add(join->findings, &finding);
}

void
join_differ(struct join *join, const struct fact *fact, const struct fact *other, const char *what)
{
	struct buf after = {0};

	buf_printf(&after, " on %s", what);
	join_blame(join, "gate.link.mismatch", fact, "differs from", other, buf_terminate(&after));
	buf_free(&after);
}

bool
join_agree(struct join *join, const struct fact *fact, const struct fact *other, unsigned fields)
{
	struct buf names = {0};

	for (; fields != 0; fields &= fields - 1) {
		enum field field = (enum field)__builtin_ctz(fields);
		uint32_t ours = fact_value(join->facts, fact, field);
		uint32_t theirs = fact_value(join->facts, other, field);

		if (ours != theirs && ours != 0 && theirs != 0)
			buf_printf(&names, "%s%s", names.len > 0 ? ", " : "", field_names[field]);
	}
	if (names.len == 0)
		return true;
	join_differ(join, fact, other, buf_terminate(&names));
	buf_free(&names);
	return false;
}

const struct fact *
join_follow(struct join *join, const struct fact *fact, enum field field, unsigned fields)
{
	static const char *const missing[][2] = {
	    [FIELD_DECISION] =
	        {"gate.link.missing-decision",
	         "names a policy_decision_id that no policy decision has in its run"},
	    [FIELD_EVENT] = {"gate.link.missing-event",
	                     "names a ledger_event_id that no ledger event has in its run"},
	    [FIELD_APPROVAL] = {"gate.link.missing-approval",
	                        "names a hitl_approval_id that no approval has in its run"},
	};
	const struct fact *named = named_by(join, fact, field);

	if (named != NULL)
		join_agree(join, fact, named, fields);
	else if (fact->own[field] != 0)
		join_blame(join, missing[field][0], fact, missing[field][1], NULL, NULL);
	return named;
}
