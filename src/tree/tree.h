/*
 * The Merkle tree of RFC 6962, built from a stream of leaves in logarithmic memory. A leaf's data
 * is an event's hash, spelled as in the ledger.
 */
#ifndef TREE_TREE_H
#define TREE_TREE_H

#include "digest/digest.h"

enum { TREE_LEVELS = 64 };

/* The way from one leaf up to the root: the hashes beside it, lowest first. */
struct tree_path {
	uint64_t index; /* of the leaf, from 0 */
	size_t count;
	struct digest siblings[TREE_LEVELS];
};

/* A zeroed tree is empty and ready, and a copy of one is a tree of its own. */
struct tree {
	uint64_t size;
	struct digest peaks[TREE_LEVELS]; /* a full subtree's root for each bit set in size */
	bool following;
	struct tree_path path; /* of the followed leaf, up to its peak */
};

void tree_add(struct tree *tree, const struct digest *event_hash);

/* Keep the path of the leaf that is added next. Call it once at most. */
void tree_follow_next(struct tree *tree);

/* The root. Where path is not NULL, it receives the followed leaf's. */
struct digest tree_root(const struct tree *tree, struct tree_path *path);

/* Whether path leads from this event to the root of a tree of size leaves. */
bool tree_includes(const struct digest *root, uint64_t size, const struct digest *event_hash,
                   const struct tree_path *path);

#endif
