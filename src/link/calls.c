/* The calls that a join has put together, for a caller that shows or counts them. */
#include "base/memory.h"
#include "link/join.h"

static struct call *
call_around(const struct join *join, const struct fact *fact)
{
	enum claim_kind kind = sort_of(join, fact).kind;

	if (kind == CLAIM_REQUEST || kind == CLAIM_TRACE || kind == CLAIM_MESSAGE ||
	    (sort_of(join, fact).flags & CLAIM_FOREIGN))
		return NULL;
	const struct fact *decision = named_by(join, fact, FIELD_DECISION);
	return decision != NULL ? call_of(join, decision) : NULL;
}

void
mark_call_broken(struct join *join, const char *policy, const struct fact *fact,
                 const struct fact *other)
{
	static const enum call_part parts[CLAIM_KINDS] = {
	    [CLAIM_REQUEST] = PART_REQUEST,   [CLAIM_DECISION] = PART_DECISION,
	    [CLAIM_RESPONSE] = PART_RESPONSE, [CLAIM_EVENT] = PART_EVENT,
	    [CLAIM_APPROVAL] = PART_APPROVAL, [CLAIM_STEP] = PART_STEP,
	};
	static const char *const lacking[CALL_PARTS] = {
	    [PART_REQUEST] = "gate.link.missing-request",
	    [PART_DECISION] = "",
	    [PART_APPROVAL] = "gate.link.missing-approval",
	    [PART_EVENT] = "gate.link.missing-event",
	    [PART_RESPONSE] = "gate.link.missing-response",
	    [PART_STEP] = "gate.link.missing-step",
	};
	struct call *calls[] = {call_around(join, fact),
	                        other != NULL ? call_around(join, other) : NULL};
	unsigned missing =
	    other == NULL && strcmp(policy, "gate.link.unapproved") == 0 ? 1 << PART_APPROVAL : 0;

	for (enum call_part part = 0; part < CALL_PARTS; part++)
		missing |= strcmp(policy, lacking[part]) == 0 ? 1U << part : 0;
	for (size_t i = 0; i < COUNT_OF(calls); i++) {
		if (calls[i] != NULL && missing != 0)
			calls[i]->missing |= (uint8_t)missing;
		else if (calls[i] != NULL)
			calls[i]->broken |= (uint8_t)(1U << parts[sort_of(join, fact).kind]);
	}
}

void
show_call(struct join *join, const struct fact *decision)
{
	const struct call *call = call_of(join, decision);
	struct claim_sort sort = sort_of(join, decision);
	const fact_ref refs[CALL_PARTS] = {
	    [PART_REQUEST] = call->request,
	    [PART_DECISION] = ref_of(join, decision),
	    [PART_APPROVAL] = call->approval,
	    [PART_RESPONSE] = call->response != 0 ? call->response : call->pending,
	    [PART_EVENT] = call->event != 0 ? call->event : call->any_event,
	    [PART_STEP] = call->step != 0 ? call->step : call->any_step,
	};
	struct linked_call shown = {.ordinal = (uint64_t)(call - join->calls),
	                            .is_tool_call = sort.action == ON_TOOL,
	                            .needs_approval = sort.flags & CLAIM_NEEDS_APPROVAL,
	                            .is_pending = call->response == 0 && call->pending != 0,
	                            .broken = call->broken,
	                            .missing = call->missing};

	for (enum call_part part = 0; part < CALL_PARTS; part++) {
		const struct fact *fact = fact_at(join, refs[part]);

		if (fact == NULL)
			continue;
		shown.parts[part].file = fact_place(join->facts, fact, &shown.parts[part].line);
		shown.broken |= sort_of(join, fact).flags & CLAIM_FAULTY ? 1U << part : 0;
		shown.step_number = part == PART_STEP ? fact->time : 0;
	}
	join->options->observe(join->options->context, &shown);
}
