/*
 * A hash table keyed by text, in a pool. A zeroed one is empty and ready. Keys are read a word at
 * a time, so eight bytes past any that is looked up must be readable, as after a node's.
 */
#ifndef SCHEMA_NAMES_H
#define SCHEMA_NAMES_H

#include "schema/pool.h"
#include "json/scan.h"

struct name {
	struct span key;
	uint32_t hash;
	bool required;
	void *value;
};

struct names {
	struct name *slots;
	uint32_t count, mask;
};

/* The entry with this key, made if it is new. It lasts until the next addition. */
struct name *names_add(struct names *names, struct pool *pool, struct span key);

/* The word at this offset, which is the key's last, without the bytes that follow the key. */
static inline uint64_t
name_tail(struct span key, size_t offset)
{
	return load_little_endian(key.at + offset) & ((UINT64_C(1) << 8 * (key.len & 7)) - 1);
}

static inline uint32_t
name_hash(struct span key)
{
	const uint64_t odd = 0x9e3779b97f4a7c15U;
	uint64_t hash = key.len;
	size_t i = 0;

	for (; i + 8 <= key.len; i += 8) {
		hash = (hash ^ load_little_endian(key.at + i)) * odd;
		hash ^= hash >> 32;
	}
	/* The high bits are the ones that every byte has reached. */
	return (uint32_t)__builtin_bswap64((hash ^ name_tail(key, i)) * odd);
}

static inline bool
name_equal(struct span a, struct span b)
{
	size_t i = 0;

	if (a.len != b.len)
		return false;
	for (; i + 8 <= a.len; i += 8)
		if (load_little_endian(a.at + i) != load_little_endian(b.at + i))
			return false;
	return name_tail(a, i) == name_tail(b, i);
}

/* The entry with this key, or NULL. */
static inline __attribute__((always_inline)) struct name *
names_find(const struct names *names, struct span key)
{
	if (names->count == 0)
		return NULL;
	uint32_t hash = name_hash(key);

	for (uint32_t i = hash;; i++) {
		struct name *slot = &names->slots[i & names->mask];

		if (slot->key.at == NULL)
			return NULL;
		if (slot->hash == hash && name_equal(slot->key, key))
			return slot;
	}
}

/* The value under this key, or NULL. */
void *names_get(const struct names *names, struct span key);

#endif
