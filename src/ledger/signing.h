/* Signing many events at once. No signature depends on another, so threads share the work. */
#ifndef LEDGER_SIGNING_H
#define LEDGER_SIGNING_H

#include "sign/signature.h"

/* Set signer and threads, and zero the rest. */
struct signing {
	const struct signer *signer;
	size_t threads;

	struct blank *blanks;
	size_t count, room;
	struct share *shares; /* one a thread */
};

/* Ask for the signatures of the event with this hash at an offset, which is past the last one. */
void signing_add(struct signing *signing, size_t offset, const struct digest *hash);

/* Put all that was asked for into text. Returns 0, or -1 with a cause and text as it was. */
int signing_fill(struct signing *signing, struct buf *text, struct fault *fault);

void signing_free(struct signing *signing);

#endif
