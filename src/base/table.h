/*
 * A hash table of fixed-size entries, each starting with its key: a digest or another value whose
 * size is a multiple of 8 bytes. Adding or removing moves entries, so a pointer to one lasts only
 * until then. The order of iteration is not the order of addition: sort before you print.
 */
#ifndef BASE_TABLE_H
#define BASE_TABLE_H

#include <stdint.h>

#include "base/span.h"

struct table {
	size_t key_size, entry_size;
	size_t count, slots;
	char *entries;
	unsigned char *tags;
};

/* An empty table of entries of a struct type whose first member is the key. */
#define TABLE_OF(type, key) \
	{ \
		.key_size = sizeof(((type *)0)->key), .entry_size = sizeof(type) \
	}

#define table_each(entry, table) \
	for ((entry) = table_next(table, NULL); (entry) != NULL; (entry) = table_next(table, entry))

/* A quick hash of any bytes, for choosing a slot. It is no digest. */
uint64_t table_hash(struct span bytes);

/* A quicker one, of just their length and ends, for a cache: take a slot from its high bits. */
static inline uint64_t
table_hash_ends(struct span bytes)
{
	uint64_t head = 0, tail = 0;

	if (bytes.len >= sizeof head) {
		memcpy(&head, bytes.at, sizeof head);
		memcpy(&tail, bytes.at + bytes.len - sizeof tail, sizeof tail);
	} else {
		for (size_t i = 0; i < bytes.len; i++)
			head = head << 8 | (unsigned char)bytes.at[i];
	}
	return (head + tail * 31 + bytes.len) * 0x9e3779b97f4a7c15U;
}

/* The entry with this key, or NULL. */
void *table_find(const struct table *table, const void *key);

/* The entry with this key, zeroed but for the key if it is new. added may be NULL. */
void *table_add(struct table *table, const void *key, bool *added);

void table_remove(struct table *table, void *entry);
void *table_next(const struct table *table, const void *entry);

/* A copy of all the entries, in this order, for the caller to free. */
void *table_sorted(const struct table *table, int (*compare)(const void *, const void *));

/* Free the entries, leaving the table empty and ready. */
void table_free(struct table *table);

#endif
