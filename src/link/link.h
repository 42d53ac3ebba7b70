/*
 * The evidence chain: request, decision, ledger event, response, approval and trace step, joined
 * across records in any order. What one record shows alone is reported as it is read, and the rest
 * at the end. Of each record only a few numbers are kept.
 */
#ifndef LINK_LINK_H
#define LINK_LINK_H

#include "link/shard.h"
#include "stream/finding.h"

struct link_place {
	const char *file; /* NULL where the call has no such record */
	uint64_t line;
};

enum call_part {
	PART_REQUEST,
	PART_DECISION,
	PART_APPROVAL,
	PART_RESPONSE,
	PART_EVENT,
	PART_STEP,
	CALL_PARTS
};

/* A decision, and the records that were found to belong to it. */
struct linked_call {
	struct link_place parts[CALL_PARTS]; /* a step's is that of its trace */
	uint64_t ordinal;                    /* among the input's decisions, from 0 */
	int64_t step_number;
	bool is_tool_call, needs_approval;
	bool is_pending; /* its response is a hitl_pending one */

	/* Sets of 1 << part: those that a finding blames, and those that one says are missing. */
	unsigned broken, missing;
};

struct link_options {
	const char *run;          /* check only this run; or NULL */
	struct shard shard;       /* check only the runs and ids that fall to it */
	struct arguments without; /* "trace", "response" or "request": kinds that may be absent */
	struct arguments bundles; /* where there are any, the only policy bundle hashes allowed */
	bool redacted; /* a payload that does not match its hash is unproven, not broken */

	/* Optional: linker_finish hands each call to this, in the order of their decisions. */
	void (*observe)(void *context, const struct linked_call *call);
	void *context;
};

struct link_summary {
	uint64_t records;     /* that were checked, by any shard */
	uint64_t events;      /* of them, ledger events */
	uint64_t own_records; /* of them, this shard's, as is all below */
	uint64_t calls;       /* decisions on tool calls */
	uint64_t unproven;    /* requests and responses whose hash could not be recomputed */
	uint64_t faults;
};

/* A mistake in the options is a usage error. findings must outlive the linker. */
struct linker *linker_new(const struct link_options *options, struct findings *findings);

/* For a stream of STREAM_RECORDS. */
struct stage linker_stage(struct linker *linker);

/* Call once, after the whole stream: join what was read, and report where it does not join. */
struct link_summary linker_finish(struct linker *linker);

void linker_free(struct linker *linker);

#endif
