/* C2SP's tlog-proof: a leaf's index and path, and the checkpoint that they lead to. */
#ifndef TREE_PROOF_H
#define TREE_PROOF_H

#include "tree/checkpoint.h"
#include "tree/tree.h"

struct proof {
	struct tree_path path;
	struct checkpoint checkpoint;
};

/* Take all the lines. It checks only their form. Returns 0, or -1 with their fault set. */
int proof_parse(struct proof *proof, struct lines *lines);

void proof_write(struct buf *out, const struct proof *proof);

#endif
