/* C2SP's checkpoint: a tree's size and root in a signed note, by a key named as the origin. */
#ifndef TREE_CHECKPOINT_H
#define TREE_CHECKPOINT_H

#include "sign/key.h"
#include "tree/lines.h"

/* The spans point into the text that was parsed. */
struct checkpoint {
	const char *file;
	struct span origin;
	uint64_t size;
	struct digest root;
	struct span note;       /* all of it */
	struct span body;       /* what is signed, with any extension lines */
	struct span signatures; /* their lines, those of witnesses too */
};

/* Take all the remaining lines. It checks no signature. Returns 0, or -1 with their fault set. */
int checkpoint_parse(struct checkpoint *checkpoint, struct lines *lines);

/*
 * Check that key signed it and, unless origin is NULL, that it is of that origin. Other keys'
 * signatures are passed over. Returns 0, or -1 with *fault set.
 */
int checkpoint_check(const struct checkpoint *checkpoint, const struct key *key, const char *origin,
                     struct fault *fault);

/* Whether origin can name a key: text with no space, plus sign or control character. */
bool checkpoint_origin_is_valid(struct span origin);

/* Add a checkpoint, signed by an Ed25519 key. Returns 0, or -1 with *fault set. */
int checkpoint_write(struct buf *out, struct span origin, uint64_t size, const struct digest *root,
                     const struct key *key, struct fault *fault);

#endif
