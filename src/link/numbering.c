/* Linear probing. A slot holds a number, and in the bits that no number needs, some of its hash. */
#include <stdlib.h>
#include <string.h>

#include "base/diag.h"
#include "base/memory.h"
#include "link/numbering.h"

static inline uint32_t
hash_key(const struct numbering *numbering, const void *key)
{
	uint64_t hash = 0;
	uint32_t word;

	for (size_t i = 0; i < numbering->words; i++) {
		memcpy(&word, (const char *)key + i * sizeof word, sizeof word);
		hash = (hash + word) * 0x9e3779b97f4a7c15U;
		hash ^= hash >> 32;
	}
	return (uint32_t)(hash * 0xd6e8feb86659fd93U >> 32);
}

/* The slots are made again from the keys, so the old and the new are never held together. */
static void
grow(struct numbering *numbering)
{
	if (numbering->slot_count > UINT32_MAX / 2)
		die("too many records to link in one process");
	numbering->slot_count = numbering->slot_count > 0 ? numbering->slot_count * 2 : 256;
	numbering->slots = xrealloc(numbering->slots, numbering->slot_count, sizeof(uint32_t));
	memset(numbering->slots, 0, numbering->slot_count * sizeof(uint32_t));

	uint32_t mask = (uint32_t)(numbering->slot_count - 1);
	for (uint32_t number = 1; number <= numbering->count; number++) {
		uint32_t hash = hash_key(numbering, numbered_key(numbering, number)), at = hash;

		while (numbering->slots[at & mask] != 0)
			at++;
		numbering->slots[at & mask] = (hash & ~mask) | number;
	}
}

uint32_t
number_of(struct numbering *numbering, const void *key)
{
	if (numbering->count >= numbering->slot_count / 8 * 7)
		grow(numbering);

	size_t size = numbering->words * sizeof(uint32_t);
	uint32_t mask = (uint32_t)(numbering->slot_count - 1);
	uint32_t hash = hash_key(numbering, key), at = hash;

	for (uint32_t slot; (slot = numbering->slots[at & mask]) != 0; at++)
		if (((slot ^ hash) & ~mask) == 0 &&
		    memcmp(numbered_key(numbering, slot & mask), key, size) == 0)
			return slot & mask;
	numbering->keys = xgrow(numbering->keys, &numbering->room, numbering->count + 1, size);
	memcpy(numbering->keys + numbering->count * numbering->words, key, size);
	numbering->slots[at & mask] = (hash & ~mask) | ++numbering->count;
	return numbering->count;
}

void
numbering_free(struct numbering *numbering)
{
	free(numbering->keys);
	free(numbering->slots);
	*numbering = (struct numbering){.words = numbering->words, .count = numbering->count};
}
