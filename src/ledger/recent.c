/* A ring with hash buckets threaded through it: adding is two stores, and nothing is removed. */
#include <stdlib.h>

#include "base/memory.h"
#include "ledger/recent.h"

/* Stated hashes can be made to share a bucket, and must not make each look-up a long one. */
enum { MAX_PROBES = 32 };

/* Links are numbered from 1 as they are added. */
struct recent_ring {
	uint64_t newest[RECENT_LINKS];
	struct recent_slot {
		struct link link;
		uint64_t older;
	} slots[RECENT_LINKS];
};

static uint64_t *
bucket_of(struct recent_ring *ring, const struct digest *prev)
{
	return &ring->newest[(prev->bytes[0] << 8 | prev->bytes[1]) % RECENT_LINKS];
}

void
recent_add(struct recent *recent, const struct link *link)
{
	if (recent->ring == NULL)
		recent->ring = xcalloc(1, sizeof *recent->ring);
	if (++recent->added - recent->forgotten > RECENT_LINKS)
		recent->forgotten++;

	uint64_t *newest = bucket_of(recent->ring, &link->prev);
	recent->ring->slots[recent->added % RECENT_LINKS] = (struct recent_slot){*link, *newest};
	*newest = recent->added;
}

const struct link *
recent_find(const struct recent *recent, const struct digest *prev)
{
	uint64_t number = recent->ring != NULL ? *bucket_of(recent->ring, prev) : 0;

	for (int probe = 0; probe < MAX_PROBES && number > recent->forgotten; probe++) {
		const struct recent_slot *slot = &recent->ring->slots[number % RECENT_LINKS];

		if (digest_equal(&slot->link.prev, prev))
			return &slot->link;
		number = slot->older;
	}
	return NULL;
}

void
recent_clear(struct recent *recent)
{
	recent->forgotten = recent->added;
}

void
recent_free(struct recent *recent)
{
	free(recent->ring);
	*recent = (struct recent){0};
}
