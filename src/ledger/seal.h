/*
 * Sealing: adding sequence_number, hash_chain and signatures to an object, as a chain's next event.
 * The event is written on one line, with the object's members in order and its numbers as spelled.
 */
#ifndef LEDGER_SEAL_H
#define LEDGER_SEAL_H

#include "base/memory.h"
#include "ledger/signing.h"
#include "stream/stream.h"

/* Where a chain has got to. Zeroed, it has no event yet. */
struct chain_tip {
	bool started;
	struct digest head;
	uint64_t sequence;
};

/*
 * Add a JSON object to out as the event after *tip, with a newline, and move *tip on to it.
 * Returns 0, or -1 with a cause in *fault and nothing changed.
 */
int seal_object(struct buf *out, const struct json *object, struct chain_tip *tip,
                struct fault *fault);

/* Zeroed, it starts an unsigned chain and refuses a record that has one of the three members. */
struct sealer {
	bool reseal; /* replace those members, where they stand, if they are a ledger's */
	CACHE_GAP;
	struct chain_tip tip;
	struct signing signing;
	struct buf lines;
};

static inline bool
sealer_signs(const struct sealer *sealer)
{
	return sealer->signing.signer != NULL && sealer->signing.signer->key != NULL;
}

/* For a stage's each: write a draft, which is all of the event that does not depend on the tip. */
int sealer_draft(const struct sealer *sealer, struct record *record);

/* Make a draft the event after the tip, and move the tip on to it. */
void sealer_add(struct sealer *sealer, struct span draft);

/* Sign and hand over the events added, until the next is. Returns 0, or -1 with a cause. */
int sealer_take(struct sealer *sealer, struct span *lines, struct fault *fault);

/* A stage that writes each record, sealed, to standard output. */
struct stage sealer_stage(struct sealer *sealer);

void sealer_free(struct sealer *sealer);

#endif
