/*
 * The latest links, by the hash that each continues. They tell a repeat or a fork from a gap, and
 * so name a fault that is found without them. A zeroed window is empty and ready.
 */
#ifndef LEDGER_RECENT_H
#define LEDGER_RECENT_H

#include <stdint.h>

enum { RECENT_LINKS = 1 << 15 };

struct place {
	const char *file;
	uint64_t line;
};

struct link {
	uint64_t prev, hash; /* fingerprints */
	struct place place;
};

struct recent {
	struct recent_ring *ring;
	uint64_t added, indexed, forgotten;
};

void recent_add(struct recent *recent, const struct link *link);

/* The latest link that continues prev, or NULL. It lasts until the next addition. */
const struct link *recent_find(struct recent *recent, uint64_t prev);

void recent_clear(struct recent *recent);
void recent_free(struct recent *recent);

#endif
