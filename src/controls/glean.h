/* What an assessment keeps of a record: a few bits, and mentions that are joined at the end. */
#ifndef CONTROLS_GLEAN_H
#define CONTROLS_GLEAN_H

#include "controls/criteria.h"
#include "link/link.h"

/* The first half of a SHA-256 over one or more members. */
struct tag {
	uint64_t words[2];
};

/* Each topic's tags. A call is a run, request hash and tool; a query, a tenant and that hash. */
enum topic {
	TOPIC_DECISION,    /* its id, run, call: one for every decision, in order */
	TOPIC_SUCCESS,     /* decision, run */
	TOPIC_BREAKER,     /* -, run */
	TOPIC_EXHAUSTED,   /* call, run: a request with none of some budget left */
	TOPIC_BUDGETED,    /* run: a request with a budget that is not 0 */
	TOPIC_HIGH_IMPACT, /* call: a request of such a category */
	TOPIC_UNSIGNED,    /* decision: a tool call's event */
	TOPIC_PERMIT,      /* query: a decision on a memory read */
	TOPIC_ASKED,       /* query, request id, tenant */
	TOPIC_ANSWER,      /* query, request id, tenant; its CITED and its ITEMs follow it */
	TOPIC_CITED,       /* query and the quality decision's id: one for every ANSWER */
	TOPIC_ITEM,        /* query and item */
	TOPIC_QUALITY,     /* query and its id, query and item, query */
	TOPIC_DISCOVERY,   /* tenant and candidate */
	TOPIC_OUTCOME,     /* tenant and candidate; its time is the last that it covers */
	TOPIC_DRIFT,       /* ledger event */
	TOPIC_ACTION,      /* the drift decision's ledger event */
	TOPIC_ADVERSARIAL, /* ledger event */
	TOPICS
};

enum trait {
	IS_ALLOWED = 1,
	IS_SIDE_EFFECT = 2,
	IS_HIGH_IMPACT = 4,
	IS_OVER_BUDGET = 8,
	IS_INVALID = 16,
	IS_FOREIGN = 32, /* of another run than --run */
	IS_READ = 64,
	IS_WRITE = 128,
	IS_DETECTED = 256,
	IS_NAMED = 512,   /* the member that the first tag rests on is there */
	IS_LISTED = 1024, /* a memory response with a list of items */
};

#define UNTIMED INT64_MAX

struct mention {
	struct tag tags[3];
	int64_t time;
	struct link_place place;
	uint32_t items; /* of an ANSWER, how many; of EXHAUSTED and BUDGETED, a set of budgets */
	uint16_t traits;
	uint8_t topic;
};

/* A note is one of these, and then its mentions. */
struct gleaning {
	uint64_t counts, lapses; /* sets */
	enum gate_kind kind;
	bool is_sealed, is_foreign, in_run;
	bool is_memory_event, is_read_event;
};

struct glean_options {
	const char *run;
	uint64_t due; /* a set of criteria */
	bool has_keys;
};

/* Write the record's note. Its scratch is one struct buf. */
void glean(struct record *record, const struct glean_options *options);

#endif
