/* A ring, through which hash buckets are threaded only on a look-up: a sound ledger needs none. */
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
bucket_of(struct recent_ring *ring, uint64_t prev)
{
	return &ring->newest[prev % RECENT_LINKS];
}

void
recent_add(struct recent *recent, const struct link *link)
{
	if (recent->ring == NULL)
		recent->ring = xcalloc(1, sizeof *recent->ring);
	if (++recent->added - recent->forgotten > RECENT_LINKS)
		recent->forgotten++;
	recent->ring->slots[recent->added % RECENT_LINKS].link = *link;
}

static void
index_links(struct recent *recent)
{
	if (recent->indexed < recent->forgotten)
		recent->indexed = recent->forgotten;
	while (recent->indexed < recent->added) {
		struct recent_slot *slot = &recent->ring->slots[++recent->indexed % RECENT_LINKS];
		uint64_t *newest = bucket_of(recent->ring, slot->link.prev);

		slot->older = *newest;
		*newest = recent->indexed;
	}
}

const struct link *
recent_find(struct recent *recent, uint64_t prev)
{
	if (recent->ring == NULL)
		return NULL;
	index_links(recent);

	uint64_t number = *bucket_of(recent->ring, prev);
	for (int probe = 0; probe < MAX_PROBES && number > recent->forgotten; probe++) {
		const struct recent_slot *slot = &recent->ring->slots[number % RECENT_LINKS];

		if (slot->link.prev == prev)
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
