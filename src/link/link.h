/*
 * The evidence chain: request, decision, ledger event, response, approval and trace step, joined
 * across records in any order. What one record shows alone is reported as it is read, and the rest
 * at the end. Of each record only a few numbers are kept.
 */
#ifndef LINK_LINK_H
#define LINK_LINK_H

#include "stream/finding.h"

struct link_options {
	const char *run;          /* check only this run; or NULL */
	struct arguments without; /* "trace", "response" or "request": kinds that may be absent */
	struct arguments bundles; /* where there are any, the only policy bundle hashes allowed */
	bool redacted; /* a payload that does not match its hash is unproven, not broken */
};

struct link_summary {
	uint64_t records;  /* that were checked */
	uint64_t events;   /* of them, ledger events */
	uint64_t calls;    /* decisions on tool calls */
	uint64_t unproven; /* requests and responses whose hash could not be recomputed */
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
