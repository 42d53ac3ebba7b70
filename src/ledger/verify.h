/*
 * The ledger verifier: a stage that recomputes each event's hash and follows its link. Its memory
 * grows with the number of chains, and not with their length.
 *
 *	verifier = verifier_new(&options, &findings);
 *	stream.stages[n] = verifier_stage(verifier);	(with shape STREAM_RECORDS)
 *	stream_run_or_die(&stream);
 *	summary = verifier_finish(verifier);
 *	verifier_free(verifier);
 */
#ifndef LEDGER_VERIFY_H
#define LEDGER_VERIFY_H

#include "digest/digest.h"
#include "ledger/recent.h"
#include "sign/keyring.h"
#include "stream/finding.h"

struct hashes {
	const struct digest *at;
	size_t count;
};

/* Told each event's stated hash, in order. ledger_line counts on through the files. */
struct observer {
	void (*event)(void *context, const struct digest *hash, struct place place,
	              uint64_t ledger_line);
	void *context;
};

struct verify_options {
	struct observer observer; /* optional */

	struct hashes from;  /* events outside the input that a chain may continue */
	struct hashes heads; /* where there are any, the chains must end on exactly these */
	bool mixed;          /* other GATE records may stand between the events */
	bool hashes_only;    /* pass over signatures */

	/* One of these must sign each event. With neither, a signed event stops the stream. */
	const struct keyring *keys;

	/*
	 * The input is any evidence, and not a whole ledger; the other options are not read. Only
	 * sealed records and GATE ledger events are checked, and signatures are passed over. Each
	 * file stands alone and may start mid-chain, so a gap shows only where the events on both
	 * sides of it are of one run, or of one sink in a file that does not interleave chains.
	 */
	bool excerpts;

	/* The input is one piece of a ledger: any chain may continue an event outside it. */
	bool segment;
};

struct ledger_summary {
	uint64_t events, signed_events;
	uint64_t others;     /* records that mixed let stand */
	uint64_t faults;     /* findings of this verifier: the ledger holds where there are none */
	uint64_t content;    /* of a segment: a fingerprint of its records, and 0 for none */
	struct hashes heads; /* each chain's last hash, oldest chain first; none for excerpts */
};

/* The options are copied. The hashes and keys in them, and findings, must outlive the verifier. */
struct verifier *verifier_new(const struct verify_options *options, struct findings *findings);

/* As a stream's first stage it reports a line that does not parse, except in excerpts. */
struct stage verifier_stage(struct verifier *verifier);

/*
 * Call once, after the whole stream and before findings_finish: it reports what only the end can
 * show. Whether no events at all will do is the caller's to say. The heads last until
 * verifier_free.
 */
struct ledger_summary verifier_finish(struct verifier *verifier);

/* What it has followed, for segments to be written from and stitched into. */
struct chains *verifier_chains(struct verifier *verifier);

void verifier_free(struct verifier *verifier);

#endif
