/* Approvals: that each belongs to its call, and that a call which needed one had it in time. */
#include "link/join.h"

/* From the furthest to the nearest. */
enum permission { UNASKED, WITHHELD, TOO_LATE, EXPIRED, GRANTED };

void
check_approval(struct join *join, const struct fact *approval)
{
	join_follow(join, approval, FIELD_DECISION, ALL_FIELDS);

	const struct fact *event = join_follow(join, approval, FIELD_EVENT, ALL_FIELDS);
	if (event != NULL)
		*marks_of(join, event) |= MARK_APPROVED;
}

void
check_named_approval(struct join *join, const struct fact *fact)
{
	const struct fact *approval = named_by(join, fact, FIELD_APPROVAL);
	const struct fact *event = named_by(join, fact, FIELD_EVENT);
	unsigned fields = ALL_FIELDS;

	/* An approval and the event that it names were compared from its side. */
	if (approval != NULL && named_by(join, approval, FIELD_EVENT) == fact &&
	    !(*marks_of(join, approval) & MARK_IGNORED))
		return;
	/* A tool call has a ledger event of its own, besides that of its approval. */
	if (event != NULL && sort_of(join, event).action != ON_APPROVAL)
		fields &= ~(1U << FIELD_EVENT);
	join_follow(join, fact, FIELD_APPROVAL, fields);
}

/* The response that shows the call to have run: a success does, though it claims to be pending. */
static const struct fact *
closing_response(const struct join *join, const struct call *call)
{
	const struct fact *pending = fact_at(join, call->pending);

	if (call->response == 0 && pending != NULL &&
	    (sort_of(join, pending).flags & CLAIM_SUCCEEDED))
		return pending;
	return fact_at(join, call->response);
}

static const struct fact *
opening_record(const struct join *join, const struct fact *decision)
{
	fact_ref request = call_of(join, decision)->request;

	return request != 0 ? fact_at(join, request) : decision;
}

static enum permission
permission_from(const struct join *join, const struct fact *approval, int64_t expires,
                const struct fact *decision)
{
	int64_t given = approval->time;

	if (sort_of(join, approval).outcome != WAS_ALLOWED)
		return WITHHELD;
	const struct fact *response = closing_response(join, call_of(join, decision));
	if (response != NULL && given > response->time)
		return TOO_LATE;
	return expires < opening_record(join, decision)->time ? EXPIRED : GRANTED;
}

void
weigh_approvals(struct join *join)
{
	for (size_t i = 0; i < join->facts->expiry_count; i++) {
		struct expiry expiry = join->facts->expiries[i];
		const struct fact *approval = &join->facts->at[expiry.approval];
		const struct fact *decision = named_by(join, approval, FIELD_DECISION);

		if (decision == NULL || (*marks_of(join, approval) & MARK_IGNORED))
			continue;
		struct call *call = call_of(join, decision);
		enum permission permission = permission_from(join, approval, expiry.time, decision);

		if (permission > call->permission) {
			call->permission = (uint8_t)permission;
			call->approval = ref_of(join, approval);
		}
	}
}

static bool
went_ahead(const struct join *join, const struct call *call)
{
	const struct fact *response = closing_response(join, call);

	if (response != NULL)
		return !(sort_of(join, response).flags & CLAIM_REFUSED);
	if (call->step != 0)
		return sort_of(join, fact_at(join, call->step)).outcome == WAS_ALLOWED;
	return call->event != 0 || (call->pending == 0 && !call->waited);
}

void
check_permission(struct join *join, const struct fact *decision)
{
	const struct call *call = call_of(join, decision);
	const struct fact *approval = fact_at(join, call->approval);

	if (!awaits_approval(sort_of(join, decision)) || !went_ahead(join, call))
		return;
	if (call->permission == UNASKED)
		join_blame(join, "gate.link.unapproved", decision,
		           "requires a hitl_approval, and the call went ahead with none", NULL,
		           NULL);
	else if (call->permission == WITHHELD)
		join_blame(join, "gate.link.unapproved", approval,
		           "has an action that is neither approve nor modify, yet the call of",
		           decision, " went ahead");
	else if (call->permission == TOO_LATE)
		join_blame(join, "gate.link.late-approval", approval, "has a time after that of",
		           closing_response(join, call), "");
	else if (call->permission == EXPIRED)
		join_blame(join, "gate.link.expired", approval,
		           "has an expires_at before the time of", opening_record(join, decision),
		           "");
}
