/*
 * All that a report shows, as plain data in the order in which to show it.
 *
 * Every text is the evidence's own, and must go through markup_xml. Each is cut so that it is
 * within its limit after that, and is empty where the evidence does not say. Every list is cut
 * too, worst first, and its total counts what was left out as well.
 */
#ifndef REPORT_MODEL_H
#define REPORT_MODEL_H

#include "examine/examine.h"

/* Limits that keep a page under 5 MB, with 2 KB of markup for a call and 300 bytes for a row. */
enum {
	REPORT_NAME_BYTES = 96,
	REPORT_MESSAGE_BYTES = 480,
	REPORT_PAYLOAD_BYTES = 480,

	REPORT_INPUTS = 50,
	REPORT_RESULTS = 100,
	REPORT_FAILURES = 50,
	REPORT_VIOLATIONS = 600,
	REPORT_POLICIES = 50,
	REPORT_RUNS = 100,
	REPORT_CALLS = 500, /* of all runs together */
	REPORT_CALL_FINDINGS = 3,
	REPORT_HEADS = 20,
	REPORT_CHECKS = 60,
	REPORT_CHECK_FINDINGS = 5,
};

#define REPORT_LIST(type) \
	struct { \
		type *at; \
		size_t count; \
		uint64_t total; \
	}

struct report_place {
	struct span file; /* empty for no file; "-" is standard input */
	uint64_t line;    /* 0 for no line */
};

struct report_finding {
	struct span policy, severity, message; /* a failure that is no violation has no severity */
	enum severity_rank rank;
	struct report_place place;
	struct span node; /* of the result that holds it */
	size_t call;      /* the id of a listed call that it concerns, or 0 */
	bool broken;      /* a broken contract, chain or signature */
};

struct report_result {
	struct span node, tool, agent, session;
	struct span exit_code; /* as spelled */
	struct span reason;    /* of its first failure */
	bool passes, audit_valid;
	uint64_t violations;
	struct report_place place;
};

enum report_verdict { REPORT_NO_VERDICT, REPORT_PASS, REPORT_FAIL };

struct report_policy {
	struct span name;
	enum severity_rank rank; /* its worst */
	uint64_t count;
};

/* What the decision said and, where that was allow, what came of it. */
enum call_outcome {
	CALL_SUCCEEDED,
	CALL_ALLOWED, /* and no response says more */
	CALL_ERRED,   /* the tool failed or timed out */
	CALL_PENDING, /* it awaits approval */
	CALL_REFUSED, /* by its approver, or by the gateway after all */
	CALL_DENIED,
	CALL_HALTED,
	CALL_UNKNOWN, /* the decision is none of GATE's */
	CALL_OUTCOMES
};

enum part_state {
	PART_UNNEEDED, /* not there, and no finding asks for it */
	PART_PRESENT,
	PART_BROKEN,
	PART_MISSING
};

struct report_part {
	enum part_state state;
	struct report_place place;
};

struct report_call {
	size_t id;        /* from 1, unique on the page */
	uint64_t number;  /* its position in its run, from 1: a jump is calls left out */
	struct span time; /* of the decision, in UTC: 2026-03-01T10:00:02Z */
	struct span tool;
	enum call_outcome outcome;
	bool broken; /* some part is broken or missing */
	bool needs_approval;
	struct report_part parts[CALL_PARTS];
	int64_t step_number; /* where the step is present */
	REPORT_LIST(struct report_finding) findings;
	struct span request_payload, response_payload; /* JSON; only with --payloads */
};

struct report_run {
	struct span id;
	struct span first_time, last_time;
	uint64_t outcomes[CALL_OUTCOMES], broken; /* counts of all its calls */
	REPORT_LIST(struct report_call) calls;    /* by time; failures are kept before others */
};

enum ledger_state { LEDGER_ABSENT, LEDGER_HOLDS, LEDGER_BROKEN };

struct report_ledger {
	enum ledger_state state;
	uint64_t events, signed_events, faults;
	unsigned anchors; /* a set of enum anchor; with none, anyone could have resealed it */
	REPORT_LIST(struct span) heads; /* one a chain */
};

struct report_count {
	struct span name;
	uint64_t count;
};

/* A row of gate-controls assess. */
struct report_check {
	struct span id, control, status, title, note;
	struct report_count counts[8];
	size_t count_count;
	REPORT_LIST(struct report_finding) findings;
};

struct report_input {
	struct span file;
	uint64_t results, violations, checks, records; /* records are GATE's */
	uint64_t others;                               /* of no known kind */
};

struct report_model {
	/* As gate-reduce gives them. */
	enum report_verdict verdict;
	struct span reason, policy;
	REPORT_LIST(struct report_finding) failures; /* every ground for a FAIL */

	/*
	 * Where it is not empty, a sentence to show beside the verdict, as prominently: the
	 * evidence given with the results is broken or tells against a PASS, or some input was not
	 * read.
	 */
	struct span warning;

	REPORT_LIST(struct report_result) results; /* those that fail first */

	REPORT_LIST(struct report_finding) violations; /* broken evidence first, then by rank */
	uint64_t by_rank[SEVERITY_CRITICAL + 1];
	REPORT_LIST(struct report_policy) policies; /* by rank, then by count */

	/* Of GATE's records. With none, nothing was checked. */
	uint64_t records;
	uint64_t faults;   /* findings of a broken contract, chain or signature */
	uint64_t unproven; /* requests and responses whose hash could not be recomputed */
	uint64_t call_total, calls_listed, broken_calls, outcomes[CALL_OUTCOMES];
	REPORT_LIST(struct report_run) runs; /* broken ones first, then those with refusals */
	struct report_ledger ledger;

	REPORT_LIST(struct report_check) checks; /* in input order */
	REPORT_LIST(struct report_input) inputs;
	bool payloads; /* they were asked for */
};

#endif
