/* The rules that tie responses, steps and ledger events to their decisions. */
#include <stdlib.h>

#include "base/memory.h"
#include "link/join.h"

#define BUT(field) (~(1U << (field)))

/* Put fact in a place that only one may hold. */
static void
take_place(struct join *join, fact_ref *place, const struct fact *fact, const char *complaint)
{
	if (*place == 0)
		*place = ref_of(join, fact);
	else
		join_blame(join, "gate.link.repeated", fact, complaint, fact_at(join, *place), "");
}

/* A decision that requires approval may end in a wait, or in the approver's refusal. */
static bool
response_fits(struct claim_sort response, struct claim_sort decision)
{
	if (response.outcome == decision.outcome)
		return true;
	return awaits_approval(decision) &&
	       (response.outcome == IS_PENDING ||
	        (response.outcome == WAS_DENIED && (response.flags & CLAIM_REFUSED)));
}

static void
tie_response_to_decision(struct join *join, const struct fact *response,
                         const struct fact *decision)
{
	struct claim_sort ours = sort_of(join, response), theirs = sort_of(join, decision);
	struct call *call = call_of(join, decision);

	if (theirs.action != ON_TOOL)
		join_differ(join, response, decision, "the type of action");
	if (theirs.outcome != WAS_ALLOWED && (ours.flags & CLAIM_SUCCEEDED))
		join_blame(join, "gate.link.refusal-ignored", response,
		           "has the status success, though", decision, " refused the call");
	else if (!response_fits(ours, theirs))
		join_differ(join, response, decision, "decision");
	if (ours.flags & ~theirs.flags & CLAIM_LISTS_APPROVAL)
		join_differ(join, response, decision, "obligations");

	if (ours.outcome != IS_PENDING)
		take_place(join, &call->response, response,
		           "is a second final one for its decision, after");
	else if (call->pending == 0 || (ours.flags & CLAIM_SUCCEEDED))
		call->pending = ref_of(join, response);
}

static void
check_response(struct join *join, const struct fact *response)
{
	bool pending = sort_of(join, response).outcome == IS_PENDING;
	const struct fact *decision = join_follow(join, response, FIELD_DECISION, ALL_FIELDS);
	/* A pending response may name the event that later holds the final one's hash. */
	const struct fact *event =
	    join_follow(join, response, FIELD_EVENT,
	                IDS_AND_HASHES & (pending ? BUT(FIELD_RESPONSE_HASH) : ~0U));

	if (decision != NULL)
		tie_response_to_decision(join, response, decision);
	if (event == NULL)
		return;
	enum claim_action action = sort_of(join, event).action;
	if (action != ON_TOOL && !(pending && action == ON_APPROVAL))
		join_differ(join, response, event, "the type of action");
	*marks_of(join, event) |= pending ? MARK_PENDING : MARK_FINAL;
	if (!pending && !(sort_of(join, response).flags & CLAIM_SUCCEEDED))
		*marks_of(join, event) |= MARK_FAILED;
	if (!pending || response->own[FIELD_RESPONSE_HASH] == event->own[FIELD_RESPONSE_HASH])
		*marks_of(join, event) |= MARK_ANSWERED;
}

/* Note what a step says of its event, for where no response settles whether that is a wait. */
static void
mark_event_of(struct join *join, const struct fact *step)
{
	const struct fact *event = named_by(join, step, FIELD_EVENT);
	const struct fact *decision = named_by(join, step, FIELD_DECISION);
	const struct fact *pending =
	    decision != NULL ? fact_at(join, call_of(join, decision)->pending) : NULL;
	struct claim_sort sort = sort_of(join, step);
	uint32_t answer = step->own[FIELD_RESPONSE_HASH];

	if (event == NULL)
		return;
	if (decision != NULL && sort.action == ON_TOOL)
		call_of(join, decision)->ended = true;

	uint8_t *marks = marks_of(join, event);
	if (sort.action == ON_APPROVAL || (sort.action == ON_TOOL && sort.outcome == WAS_DENIED))
		*marks |= MARK_HELD;
	else if (sort.action == ON_TOOL && !(*marks & MARK_ANSWERED) &&
	         (pending == NULL || answer != pending->own[FIELD_RESPONSE_HASH]))
		*marks |= MARK_RAN;
}

/* With no step to show which event ends a call, it is the one that names an approval. */
static void
mark_call_of(struct join *join, const struct fact *event)
{
	const struct fact *decision = named_by(join, event, FIELD_DECISION);

	if (decision != NULL && sort_of(join, event).action == ON_TOOL &&
	    event->own[FIELD_APPROVAL] != 0)
		call_of(join, decision)->ended = true;
}

/* Whether an event records only a wait for approval, and not the call's end. */
static bool
is_interim(const struct join *join, const struct fact *event)
{
	uint8_t marks = *marks_of(join, event);

	if (marks & (MARK_FINAL | MARK_RAN))
		return false;
	if (marks & MARK_PENDING)
		return (marks & MARK_ANSWERED) || event->own[FIELD_RESPONSE_HASH] == 0;
	const struct fact *decision = named_by(join, event, FIELD_DECISION);
	if (!(join->without & WITHOUT_RESPONSE) || decision == NULL ||
	    !awaits_approval(sort_of(join, decision)))
		return false;
	return (marks & MARK_HELD) ||
	       (call_of(join, decision)->ended && event->own[FIELD_APPROVAL] == 0);
}

/* An allowed call may still have been refused, by an approver or by the tool. */
static bool
step_fits(const struct join *join, struct claim_sort step, const struct fact *decision)
{
	struct claim_sort decided = sort_of(join, decision);
	const struct fact *response = fact_at(join, call_of(join, decision)->response);

	if (step.outcome == decided.outcome)
		return decided.action == ON_TOOL || step.outcome != WAS_ALLOWED;
	if (step.outcome != WAS_DENIED || decided.outcome != WAS_ALLOWED)
		return false;
	return response != NULL ? sort_of(join, response).flags & CLAIM_REFUSED
	                        : decided.flags & CLAIM_NEEDS_APPROVAL;
}

static void
check_tool_step(struct join *join, const struct fact *step)
{
	const struct fact *decision = join_follow(join, step, FIELD_DECISION, ALL_FIELDS);
	const struct fact *event = join_follow(join, step, FIELD_EVENT, IDS_AND_HASHES);
	struct claim_sort sort = sort_of(join, step);
	bool interim = event != NULL && is_interim(join, event);

	if (event != NULL) {
		if (sort_of(join, event).action >= ON_APPROVAL)
			join_differ(join, step, event, "the type of action");
		else if (sort.outcome == WAS_ALLOWED && !interim &&
		         !(*marks_of(join, event) & MARK_FAILED) &&
		         step->own[FIELD_RESPONSE_HASH] == 0 &&
		         event->own[FIELD_RESPONSE_HASH] != 0)
			join_differ(join, step, event, "response_hash, which the step lacks");
		take_place(join, &join->partners[event - join->facts->at], step,
		           "has the ledger_event_id of");
	}
	if (decision == NULL)
		return;
	struct call *call = call_of(join, decision);
	call->any_step = ref_of(join, step);
	if (interim && sort.outcome != WAS_HALTED)
		return;
	call->step = ref_of(join, step);
	if (!step_fits(join, sort, decision))
		join_differ(join, step, decision, "step_type, which does not fit the decision");
	if (call->response != 0 && (event == NULL || event->own[FIELD_RESPONSE_HASH] == 0))
		join_agree(join, step, fact_at(join, call->response), IDS_AND_HASHES);
}

static bool
is_on_memory(enum claim_action action)
{
	return action == ON_MEMORY_READ || action == ON_MEMORY_WRITE;
}

/* A step may not tell of a write as a read. One that a tool carries out may name that call. */
static void
check_memory_step(struct join *join, const struct fact *step, const struct fact *named)
{
	enum claim_action told = sort_of(join, step).action, done = sort_of(join, named).action;

	if (is_on_memory(told) && is_on_memory(done) && told != done)
		join_differ(join, step, named, "whether memory was read or written");
}

/* Other steps need no record, but must agree with those that they name and that are there. */
static void
check_other_step(struct join *join, const struct fact *step)
{
	const struct fact *event = named_by(join, step, FIELD_EVENT);
	const struct fact *decision = named_by(join, step, FIELD_DECISION);

	if (event != NULL || decision != NULL)
		check_memory_step(join, step, event != NULL ? event : decision);
	if (event != NULL &&
	    join_follow(join, step, FIELD_EVENT, ALL_FIELDS & BUT(FIELD_RESPONSE_HASH)))
		decision = decision != NULL ? decision : named_by(join, event, FIELD_DECISION);
	else if (decision != NULL)
		join_follow(join, step, FIELD_DECISION, ALL_FIELDS);
	if (decision == NULL && named_by(join, step, FIELD_APPROVAL) != NULL)
		decision = named_by(join, named_by(join, step, FIELD_APPROVAL), FIELD_DECISION);
	if (decision != NULL)
		call_of(join, decision)->any_step = ref_of(join, step);
}

static void
check_step(struct join *join, const struct fact *step)
{
	if (sort_of(join, step).action == ON_TOOL)
		check_tool_step(join, step);
	else
		check_other_step(join, step);
	check_named_approval(join, step);
}

/* An event of a tool call or of memory. */
static void
check_governed_event(struct join *join, const struct fact *event)
{
	const struct fact *decision = join_follow(join, event, FIELD_DECISION, ALL_FIELDS);
	struct call *call = decision != NULL ? call_of(join, decision) : &(struct call){0};
	enum claim_action action = sort_of(join, event).action;
	bool final = action == ON_TOOL && !is_interim(join, event);

	if (event->own[FIELD_DECISION] == 0 && action != ON_TOOL)
		join_blame(join, "gate.link.missing-decision", event, "has no policy_decision_id",
		           NULL, NULL);
	if (decision != NULL && sort_of(join, decision).action != action)
		join_differ(join, event, decision, "the type of action");
	call->any_event = ref_of(join, event);
	call->waited |= action == ON_TOOL && !final;
	if (final)
		take_place(join, &call->event, event, "has the policy_decision_id of");
	if (action == ON_TOOL && event->own[FIELD_RESPONSE_HASH] != 0 &&
	    !(*marks_of(join, event) & MARK_ANSWERED) && !(join->without & WITHOUT_RESPONSE))
		join_blame(join, "gate.link.missing-response", event,
		           "has a tool_response_hash, but no tool response that names it", NULL,
		           NULL);

	bool has_step =
	    join->partners[event - join->facts->at] != 0 || (!final && call->any_step != 0);
	if (!has_step && !(join->without & WITHOUT_TRACE))
		join_blame(join, "gate.link.missing-step", event, "has no trace step that names it",
		           NULL, NULL);
}

static void
check_event(struct join *join, const struct fact *event)
{
	enum claim_action action = sort_of(join, event).action;

	if (action < ON_APPROVAL)
		check_governed_event(join, event);
	else if (action == ON_APPROVAL && event->own[FIELD_APPROVAL] == 0 &&
	         !(*marks_of(join, event) & MARK_APPROVED))
		join_blame(join, "gate.link.missing-approval", event,
		           "is of a hitl.decision, but no approval names it", NULL, NULL);
	check_named_approval(join, event);
}

static void
check_decision(struct join *join, const struct fact *decision)
{
	const struct call *call = call_of(join, decision);

	if (sort_of(join, decision).action != ON_TOOL)
		return;
	join->tool_calls++;
	if (call->any_event == 0)
		join_blame(join, "gate.link.missing-event", decision,
		           "has no ledger event of a tool call that names it", NULL, NULL);
	check_permission(join, decision);
}

static void
check_each(struct join *join, enum claim_kind kind,
           void (*check)(struct join *, const struct fact *))
{
	for (size_t i = 0; i < join->facts->count; i++)
		if (sort_of(join, &join->facts->at[i]).kind == kind &&
		    !(join->marks[i] & MARK_IGNORED))
			check(join, &join->facts->at[i]);
}

/* An observer's ordinals count foreign decisions too. */
static bool
has_call(const struct join *join, const struct fact *fact)
{
	struct claim_sort sort = sort_of(join, fact);

	return sort.kind == CLAIM_DECISION &&
	       (!(sort.flags & CLAIM_FOREIGN) || join->options->observe != NULL);
}

uint64_t
join_facts(const struct facts *facts, const struct link_options *options, unsigned without,
           struct findings *findings)
{
	struct join join = {
	    .facts = facts, .options = options, .findings = findings, .without = without};
	uint32_t decisions = 0;

	join.owners = xcalloc((size_t)facts->values.count + 1, sizeof *join.owners);
	join.partners = xcalloc(facts->count, sizeof *join.partners);
	join.marks = xcalloc(facts->count, sizeof *join.marks);
	for (size_t i = 0; i < facts->count; i++)
		if (has_call(&join, &facts->at[i]))
			join.partners[i] = decisions++;
	join.calls = xcalloc(decisions, sizeof *join.calls);
	register_ids(&join);

	/* Each pass leaves marks that those after it read. */
	check_each(&join, CLAIM_RESPONSE, check_response);
	check_each(&join, CLAIM_APPROVAL, check_approval);
	check_each(&join, CLAIM_STEP, mark_event_of);
	if (without & WITHOUT_TRACE)
		check_each(&join, CLAIM_EVENT, mark_call_of);
	check_each(&join, CLAIM_STEP, check_step);
	check_each(&join, CLAIM_EVENT, check_event);
	check_each(&join, CLAIM_REQUEST, check_named_approval);
	pair_requests(&join);
	weigh_approvals(&join);
	check_each(&join, CLAIM_DECISION, check_decision);
	if (options->observe != NULL)
		check_each(&join, CLAIM_DECISION, show_call);

	free(join.owners);
	table_free(&join.namesakes);
	free(join.partners);
	free(join.marks);
	free(join.calls);
	buf_free(&join.message);
	return join.tool_calls;
}
