/*
 * Checking stated hashes two at a time. Each round of SHA-256 waits for the one before, so a core
 * has room for a second text. A text is therefore taken to hold until another comes, and nothing
 * that rests on that may be used before deferred_confirm has agreed.
 */
#ifndef DIGEST_DEFERRED_H
#define DIGEST_DEFERRED_H

#include "digest/digest.h"

/* A zeroed one is ready. Each thread needs its own. */
struct deferred {
	struct buf text; /* the one that waits, or empty */
	struct digest stated;
	bool wrong;   /* one that was taken since the last deferred_confirm does not hold */
	bool stopped; /* it takes no more */
};

/* Take on the check that *text hashes to stated, and leave anything in *text. False if it won't. */
bool deferred_take(struct deferred *deferred, struct buf *text, const struct digest *stated);

/* Whether all that were taken since the last call hold. After a no, none is ever taken again. */
bool deferred_confirm(struct deferred *deferred);

void deferred_free(struct deferred *deferred);

#endif
