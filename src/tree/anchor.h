/*
 * A checkpoint as the anchor of a ledger: it must be the tree of the ledger's first events.
 *
 *	anchor_open(&anchor, &fault);
 *	anchor_add(&anchor, hash, place);	(for each event, in order)
 *	faults = anchor_report(&anchor, &findings);
 *	anchor_free(&anchor);
 */
#ifndef TREE_ANCHOR_H
#define TREE_ANCHOR_H

#include "ledger/verify.h"
#include "tree/checkpoint.h"
#include "tree/tree.h"

struct anchor {
	const char *file, *key_file; /* either may be NULL, and is then not read */
	const char *origin;          /* optional: the checkpoint must be of this one */
	bool covers_all;             /* an event past the checkpoint is a fault */

	struct buf text;
	struct key *key;
	struct checkpoint checkpoint;
	struct tree tree; /* of the events that the checkpoint counts, and no more */
	uint64_t beyond;  /* events past those */
	struct place first_beyond;
};

/* Read the checkpoint and the public key. Returns 0, or -1 with *fault set. */
int anchor_open(struct anchor *anchor, struct fault *fault);

/* Read a key that must be Ed25519. Returns NULL with *fault set. */
struct key *anchor_key_load(const char *file, bool private, struct fault *fault);

void anchor_add(struct anchor *anchor, const struct digest *hash, struct place place);

/* An observer that only calls anchor_add. */
struct observer anchor_observer(struct anchor *anchor);

/* Report a checkpoint that is not of the key and origin. Returns whether it did. */
bool anchor_report_untrusted(const struct anchor *anchor, struct findings *findings);

/* After the last event, report that, or else how the ledger differs. Returns whether it did. */
bool anchor_report(const struct anchor *anchor, struct findings *findings);

void anchor_free(struct anchor *anchor);

#endif
