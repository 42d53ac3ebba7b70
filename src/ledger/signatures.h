/*
 * A stage that checks the signatures of sealed events, approvals and agent messages, with the
 * hashes that they cover. Each record stands alone: verify.h follows the links between events.
 */
#ifndef LEDGER_SIGNATURES_H
#define LEDGER_SIGNATURES_H

#include "sign/keyring.h"
#include "stream/finding.h"

enum signature_count {
	SIGNATURES_OF_EVENTS,
	SIGNATURES_OF_APPROVALS,
	SIGNATURES_OF_MESSAGES,
	SIGNATURES_NOT_DUE, /* records of other kinds */
	SIGNATURE_COUNTS,
};

/* Zero it, and set keys and findings, which must outlive it. There is nothing to free. */
struct signature_checker {
	const struct keyring *keys;
	struct findings *findings;
	const char *run;  /* where set, the records of other runs are passed over */
	bool skip_events; /* a verifier with the same keys checks those */

	uint64_t counts[SIGNATURE_COUNTS]; /* whether they held or not */
	uint64_t faults;
};

/* For a stream of shape STREAM_RECORDS. */
struct stage signature_checker_stage(struct signature_checker *checker);

#endif
