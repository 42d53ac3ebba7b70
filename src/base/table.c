/* Open addressing with linear probing. A tag a slot says whether it is used, and saves compares. */
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "base/table.h"

/* Every word counts, since a hash that evidence merely states need not be a random one. */
uint64_t
table_hash(struct span bytes)
{
	uint64_t hash = 0, word;

	while (bytes.len > 0) {
		word = 0;
		if (bytes.len >= sizeof word)
			memcpy(&word, span_cut(&bytes, sizeof word).at, sizeof word);
		else
			while (bytes.len > 0)
				word = word << 8 | (unsigned char)*span_cut(&bytes, 1).at;
		hash = (hash ^ word) * 0x9e3779b97f4a7c15U;
		hash ^= hash >> 32;
	}
	hash *= 0xd6e8feb86659fd93U;
	return hash ^ hash >> 32;
}

static uint64_t
hash_key(const struct table *table, const void *key)
{
	return table_hash((struct span){key, table->key_size});
}

static unsigned char
tag_of(uint64_t hash)
{
	return (unsigned char)(hash >> 57 | 0x80);
}

static char *
entry_at(const struct table *table, size_t slot)
{
	return table->entries + slot * table->entry_size;
}

static size_t
slot_of(const struct table *table, const void *entry)
{
	return (size_t)((const char *)entry - table->entries) / table->entry_size;
}

/* The slot that holds key, or the free one where it belongs. */
static size_t
probe(const struct table *table, const void *key, uint64_t hash)
{
	size_t mask = table->slots - 1, slot = (size_t)hash & mask;

	while (table->tags[slot] != 0 && (table->tags[slot] != tag_of(hash) ||
	                                  memcmp(entry_at(table, slot), key, table->key_size) != 0))
		slot = (slot + 1) & mask;
	return slot;
}

static void
grow(struct table *table)
{
	struct table old = *table;
	const char *entry;

	table->slots = old.slots > 0 ? old.slots * 2 : 16;
	table->entries = xrealloc(NULL, table->slots, table->entry_size);
	table->tags = xcalloc(table->slots, 1);
	table_each (entry, &old) {
		uint64_t hash = hash_key(table, entry);
		size_t slot = probe(table, entry, hash);

		table->tags[slot] = tag_of(hash);
		memcpy(entry_at(table, slot), entry, table->entry_size);
	}
	table_free(&old);
}

void *
table_find(const struct table *table, const void *key)
{
	if (table->count == 0)
		return NULL;
	size_t slot = probe(table, key, hash_key(table, key));
	return table->tags[slot] != 0 ? entry_at(table, slot) : NULL;
}

void *
table_add(struct table *table, const void *key, bool *added)
{
	if (table->count >= table->slots / 8 * 7)
		grow(table);
	uint64_t hash = hash_key(table, key);
	size_t slot = probe(table, key, hash);
	char *entry = entry_at(table, slot);

	if (added != NULL)
		*added = table->tags[slot] == 0;
	if (table->tags[slot] == 0) {
		table->tags[slot] = tag_of(hash);
		table->count++;
		memset(entry, 0, table->entry_size);
		memcpy(entry, key, table->key_size);
	}
	return entry;
}

void
table_remove(struct table *table, void *entry)
{
	size_t mask = table->slots - 1, hole = slot_of(table, entry);

	/* Move back each later entry whose probe passes over the hole. */
	for (size_t slot = (hole + 1) & mask; table->tags[slot] != 0; slot = (slot + 1) & mask) {
		size_t home = (size_t)hash_key(table, entry_at(table, slot)) & mask;

		if (((slot - home) & mask) >= ((slot - hole) & mask)) {
			memcpy(entry_at(table, hole), entry_at(table, slot), table->entry_size);
			table->tags[hole] = table->tags[slot];
			hole = slot;
		}
	}
	table->tags[hole] = 0;
	table->count--;
}

void *
table_next(const struct table *table, const void *entry)
{
	for (size_t slot = entry ? slot_of(table, entry) + 1 : 0; slot < table->slots; slot++)
		if (table->tags[slot] != 0)
			return entry_at(table, slot);
	return NULL;
}

void *
table_sorted(const struct table *table, int (*compare)(const void *, const void *))
{
	char *all = xcalloc(table->count, table->entry_size);
	const char *entry;
	size_t count = 0;

	table_each (entry, table)
		memcpy(all + count++ * table->entry_size, entry, table->entry_size);
	qsort(all, count, table->entry_size, compare);
	return all;
}

void
table_free(struct table *table)
{
	free(table->entries);
	free(table->tags);
	*table = (struct table){.key_size = table->key_size, .entry_size = table->entry_size};
}
