/* Putting an object's keys in order, which also finds two that are equal. */
#ifndef JSON_KEYS_H
#define JSON_KEYS_H

#include "json/json.h"
#include "json/scan.h"

struct json_key {
	uint64_t prefix; /* the key's first eight bytes, as a number that sorts as they do */
	uint32_t member; /* how far its node is from the object's */
	uint32_t place;  /* among the object's keys, as written; keys_link sets it */
};

enum { FEW_KEYS = 29, KEY_ORDER_BITS = 7 };

/* The orders that sorted recent objects. Records repeat their shapes, so one is tried first. */
struct key_orders {
	struct key_order {
		uint16_t shape;
		uint8_t count, places[FEW_KEYS];
	} recent[1 << KEY_ORDER_BITS];
};

static inline uint64_t
key_prefix(const char *key, size_t len)
{
	static const uint64_t keep[] = {
	    0,
	    0xff,
	    0xffff,
	    0xffffff,
	    0xffffffff,
	    0xffffffffff,
	    0xffffffffffff,
	    0xffffffffffffff,
	    0xffffffffffffffff,
	};

	return __builtin_bswap64(load_little_endian(key) & keep[len < 8 ? len : 8]);
}

/*
 * Link the object's members in order of their keys. The array has room for twice count.
 * Returns NULL, or the later of two members whose keys are equal.
 */
const struct json *keys_link(struct json *object, struct json_key *keys, size_t count,
                             struct key_orders *orders);

/* Order two keys by their UTF-16 code units, as RFC 8785 does. */
int keys_compare_utf16(struct span a, struct span b);

#endif
