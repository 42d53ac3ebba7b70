/* The state of one join over all facts, and the means that its rules share. */
#ifndef LINK_JOIN_H
#define LINK_JOIN_H

#include "base/table.h"
#include "link/facts.h"
#include "link/link.h"

/* A fact's index plus one, so that 0 is none. */
typedef uint32_t fact_ref;

/* The records that have been found to belong to one decision. */
struct call {
	fact_ref request, event, response, step; /* the last three are the final ones */
	fact_ref pending;                        /* a hitl_pending response */
	fact_ref approval;                       /* the one that comes nearest to allowing it */
	fact_ref any_event, any_step;            /* of its action, final or not */
	uint8_t permission;                      /* enum permission: how near that approval is */
	uint8_t broken, missing;                 /* as in struct linked_call */
	bool waited : 1;                         /* it has an event of a wait for approval */
	bool ended : 1;                          /* it has a record of its end */
};

enum mark {
	MARK_IGNORED = 1,   /* a repeat of an id within its run, or foreign */
	MARK_ANSWERED = 2,  /* an event whose response hash a response has */
	MARK_PENDING = 4,   /* an event that a pending response names */
	MARK_FINAL = 8,     /* an event that a final response names */
	MARK_APPROVED = 16, /* an event that an approval names */
	MARK_HELD = 32,     /* an event that a hitl_gate or tool_deny step names */
	MARK_RAN = 64,      /* an event that a tool_call step names, and not as a wait */
	MARK_FAILED = 128,  /* an event whose final response is no success */
};

enum without { WITHOUT_TRACE = 1, WITHOUT_RESPONSE = 2, WITHOUT_REQUEST = 4 };

struct join {
	const struct facts *facts;
	const struct link_options *options;
	struct findings *findings;
	unsigned without;

	fact_ref *owners;       /* by value: the first fact whose id it is */
	struct table namesakes; /* the first in each further run */
	uint32_t *partners;     /* by fact: a decision's index in calls, or an event's step */
	uint8_t *marks;         /* by fact */
	struct call *calls;
	uint64_t tool_calls;
	struct buf message;
};

/* Sets of fields. */
enum {
	ALL_FIELDS = (1 << FIELDS) - 1,
	IDS_AND_HASHES = (1 << FIELD_GROUP) - 1,
};

/* Apply every rule that spans records. Returns how many tool calls there were. */
uint64_t join_facts(const struct facts *facts, const struct link_options *options, unsigned without,
                    struct findings *findings);

static inline fact_ref
ref_of(const struct join *join, const struct fact *fact)
{
	return (fact_ref)(fact - join->facts->at) + 1;
}

static inline const struct fact *
fact_at(const struct join *join, fact_ref ref)
{
	return ref != 0 ? &join->facts->at[ref - 1] : NULL;
}

static inline struct claim_sort
sort_of(const struct join *join, const struct fact *fact)
{
	return fact_traits(join->facts, fact)->sort;
}

static inline uint8_t *
marks_of(const struct join *join, const struct fact *fact)
{
	return &join->marks[fact - join->facts->at];
}

static inline struct call *
call_of(const struct join *join, const struct fact *decision)
{
	return &join->calls[join->partners[decision - join->facts->at]];
}

/* Find each id's owner, and apply the rules that span runs. This comes before all else. */
void register_ids(struct join *join);

/* The decision, ledger event or approval of its run whose id the fact states here, or NULL. */
const struct fact *named_by(const struct join *join, const struct fact *fact, enum field field);

/* Report "the FACT BEFORE the OTHER at file:line AFTER". With no other, it ends at before. */
void join_blame(struct join *join, const char *policy, const struct fact *fact, const char *before,
                const struct fact *other, const char *after);

/* Report that two facts differ on something that is no field. */
void join_differ(struct join *join, const struct fact *fact, const struct fact *other,
                 const char *what);

/* Whether the two have the same value in each of these fields that both state. Reports if not. */
bool join_agree(struct join *join, const struct fact *fact, const struct fact *other,
                unsigned fields);

/*
 * Follow the id in a field, which must lead to a fact that agrees in these fields. Reports where
 * it does not, and returns that fact; or NULL where none of the run is named.
 */
const struct fact *join_follow(struct join *join, const struct fact *fact, enum field field,
                               unsigned fields);

/* Give each tool call's decision a request of its own, and report those left over. */
void pair_requests(struct join *join);

void check_approval(struct join *join, const struct fact *approval);

/* Check the approval that a request, an event or a step names, if it names one. */
void check_named_approval(struct join *join, const struct fact *fact);

/* Once the calls are complete: find each its best approval, and then judge one. */
void weigh_approvals(struct join *join);
void check_permission(struct join *join, const struct fact *decision);

/* Note on the calls of these facts, the second of which may be NULL, what a finding says. */
void mark_call_broken(struct join *join, const char *policy, const struct fact *fact,
                      const struct fact *other);

/* Hand a decision's call to the options' observer. */
void show_call(struct join *join, const struct fact *decision);

#endif
