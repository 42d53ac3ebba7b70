/* What one record, or one step of a trace, claims: all that linking needs to know of it. */
#ifndef LINK_CLAIM_H
#define LINK_CLAIM_H

#include "link/print.h"

/* In three groups, by how often a value changes: that is how facts.h stores them. */
enum field {
	FIELD_DECISION,
	FIELD_EVENT,
	FIELD_APPROVAL,
	FIELD_REQUEST_HASH,
	FIELD_RESPONSE_HASH,

	FIELD_RUN,
	FIELD_TRACE,
	FIELD_TENANT,
	FIELD_ENVIRONMENT,
	FIELD_AGENT,

	FIELD_TOOL,
	FIELD_POLICY_BUNDLE,
	FIELD_TOOL_SCHEMA,
	FIELD_PROMPT_BUNDLE,
	FIELD_INVARIANT_BUNDLE,

	FIELDS,
	FIELD_GROUP = FIELD_RUN,

	/* A trace's run and trace_id together, or a message's sender and nonce. */
	FIELD_PAIR = FIELD_DECISION,
};

enum claim_kind {
	CLAIM_REQUEST,
	CLAIM_DECISION,
	CLAIM_RESPONSE,
	CLAIM_EVENT,
	CLAIM_APPROVAL,
	CLAIM_TRACE,
	CLAIM_STEP,
	CLAIM_MESSAGE,
	CLAIM_KINDS,
};

/* The field that no two claims of a kind may share, or FIELDS. */
static inline enum field
id_field(enum claim_kind kind)
{
	switch (kind) {
	case CLAIM_DECISION:
		return FIELD_DECISION;
	case CLAIM_EVENT:
		return FIELD_EVENT;
	case CLAIM_APPROVAL:
		return FIELD_APPROVAL;
	case CLAIM_TRACE:
	case CLAIM_MESSAGE:
		return FIELD_PAIR;
	default:
		return FIELDS;
	}
}

enum claim_action { ON_TOOL, ON_MEMORY_READ, ON_MEMORY_WRITE, ON_APPROVAL, ON_OTHER };

/* A decision's result, a response's or a step's account of it, or an approver's answer. */
enum claim_outcome { WAS_ALLOWED, WAS_DENIED, WAS_HALTED, IS_PENDING };

enum claim_flag {
	CLAIM_FOREIGN = 1,         /* of a run that is not checked here: it only holds an id */
	CLAIM_SUCCEEDED = 2,       /* a response's status */
	CLAIM_REFUSED = 4,         /* a response's status is "denied" */
	CLAIM_LISTS_APPROVAL = 8,  /* hitl_approval is among the obligations */
	CLAIM_NEEDS_APPROVAL = 16, /* and is required */
	CLAIM_FAULTY = 32,         /* a finding on the record alone blames it */
	CLAIM_UNASKED = 64,        /* foreign to every shard, since --run names another */
	CLAIM_ID_ELSEWHERE = 128,  /* its ids are not compared with other runs' by this claim */
};

struct claim_sort {
	uint8_t kind, action, outcome, flags;
};

/* Of a decision: whether its call may go ahead only once someone approves. */
static inline bool
awaits_approval(struct claim_sort decision)
{
	return decision.outcome == WAS_ALLOWED && (decision.flags & CLAIM_NEEDS_APPROVAL);
}

#define NO_TIME INT64_MAX

struct claim {
	struct claim_sort sort;
	struct print values[FIELDS];
	int64_t time;    /* in microseconds, or NO_TIME; of a step, its number */
	int64_t expires; /* of an approval */
};

#endif
