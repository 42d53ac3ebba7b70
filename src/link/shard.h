/* One of several processes that share a join, each keeping the runs and ids that hash to it. */
#ifndef LINK_SHARD_H
#define LINK_SHARD_H

#include <stdint.h>

#include "json/json.h"

/* Zeroed, it is the whole. */
struct shard {
	uint32_t index, count; /* index is from 0 */
};

/* Read "I/N", where I is from 1 to N. Returns whether it is that. */
bool shard_parse(struct shard *shard, const char *text);

/*
 * Whether a run_id, an id or a nonce falls to this shard: the same on every machine, however the
 * string is escaped. Whatever is no string, NULL included, falls to the first.
 */
bool shard_holds(struct shard shard, const struct json *value, struct buf *scratch);

#endif
