/* GATE's conformance checks as data: what each reads, counts and says, and our own faults. */
#ifndef CONTROLS_CRITERIA_H
#define CONTROLS_CRITERIA_H

#include "controls/catalog.h"
#include "gate/kind.h"

/* Check01 to Check19, in order. */
enum criterion {
	ON_DECISIONS,
	ON_BYPASS,
	ON_IDENTITY,
	ON_SCHEMAS,
	ON_LEDGER,
	ON_REPLAY,
	ON_BREAKERS,
	ON_BUDGETS,
	ON_SIGNED_CALLS,
	ON_MEMORY,
	ON_POISON,
	ON_CORRELATION,
	ON_BUNDLES,
	ON_APPROVALS,
	ON_MESSAGES,
	ON_DISCOVERY,
	ON_QUALITY,
	ON_DRIFT,
	ON_EVENT_TYPES,
	CRITERIA
};

enum count {
	NO_COUNT,
	N_CALLS,
	N_REQUESTS,
	N_DECISIONS,
	N_TRACES,
	N_EVENTS,
	N_SIGNED_EVENTS,
	N_CHAINS,
	N_ANCHORS,
	N_UNPROVEN,
	N_WITHOUT_REQUEST,
	N_WITHOUT_STEP,
	N_SCHEMA_REFUSALS,
	N_BREAKERS,
	N_UNTIMED,
	N_EXHAUSTED,
	N_UNCLEAR,
	N_HIGH_IMPACT,
	N_READS,
	N_UNANSWERED,
	N_WITHOUT_TENANT,
	N_BUNDLES,
	N_SUPERVISED,
	N_APPROVALS,
	N_MESSAGES,
	N_DISCOVERED,
	N_OUTCOMES,
	N_RETRIEVALS,
	N_QUALITY,
	N_UNMATCHED,
	N_DRIFT,
	N_DETECTED,
	N_ACTIONS,
	N_ADVERSARIAL,
	COUNTS
};

/* What none of the checkers looks for. */
enum lapse {
	LAPSE_UNATTESTED,
	LAPSE_NO_SCHEMA,
	LAPSE_INVALID_ALLOWED,
	LAPSE_NO_TRACE,
	LAPSE_AFTER_BREAKER,
	LAPSE_OVER_BUDGET,
	LAPSE_UNSIGNED_CALL,
	LAPSE_UNDECIDED_READ,
	LAPSE_DENIED_READ,
	LAPSE_CROSS_TENANT,
	LAPSE_NO_BUNDLE,
	LAPSE_UNSIGNED_APPROVAL,
	LAPSE_UNSIGNED_MESSAGE,
	LAPSE_UNREMEDIATED,
	LAPSE_NO_QUALITY,
	LAPSE_DENIED_ITEM,
	LAPSE_NO_BASELINE,
	LAPSE_NO_ACTION,
	LAPSE_MIXED_TYPES,
	LAPSES
};

#define BIT(member) ((uint64_t)1 << (member))

struct criterion_spec {
	const char *control, *title;
	enum tier tier; /* the first at which it is due */

	/* Sets of kinds. A fault in a subject fails the check; one in a support spoils a pass. */
	uint64_t subjects, supports;

	/* Sets of counts: none of needs may be 0, and all of gaps and of unknowns must be. */
	uint64_t needs, gaps, unknowns;
	uint64_t others; /* shown as well */
	bool needs_keys;

	const char *shown;  /* what a pass shows, and does not; NULL where files never can */
	const char *supply; /* what would let it be decided */
	const char *why;    /* why unknowns leave it to a person */
};

struct lapse_spec {
	enum criterion criterion;
	const char *policy, *message;
};

extern const struct criterion_spec criteria[CRITERIA];
extern const struct lapse_spec lapses[LAPSES];
extern const char *const count_names[COUNTS];

#endif
