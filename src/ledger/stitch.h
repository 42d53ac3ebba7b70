/*
 * Joining segments. The stage reads them, in any order; stitcher_join then finds an order for
 * their pieces, and hands the ends of their chains to a verifier, which judges every link across
 * a cut as it would any other. Memory grows with the number of chains in each piece.
 */
#ifndef LEDGER_STITCH_H
#define LEDGER_STITCH_H

#include "ledger/segment.h"

/* Zero it, and set expected and in_order. */
struct stitcher {
	long expected; /* how many segments there must be, or 0 */
	bool in_order; /* the segments come as their pieces are stored, so no order is sought */

	uint64_t lines; /* malformed and repeated ones too */
	uint64_t events, signed_events, others;
	uint64_t empty; /* pieces with no record */
	bool by_keys;   /* the pieces' signatures were checked */

	struct chains *chains;
	struct segment *at;
	size_t count, room;
	struct table ids;
	bool from_unsought; /* some piece was not searched for some hash given as from */
};

/* The chains are those of a verifier that has read nothing. Findings go through them. */
struct stage stitcher_stage(struct stitcher *stitcher, struct chains *chains);

/* Call it after the stream, and before verifier_finish. False where order_pieces gives up. */
bool stitcher_join(struct stitcher *stitcher);

/* Whether a hash given as from could be, unseen, an inner event of one of these chains. */
bool stitcher_doubts_from(const struct stitcher *stitcher, size_t chain_count);

/* The verifier's places point into the stitcher. */
void stitcher_free(struct stitcher *stitcher);

#endif
