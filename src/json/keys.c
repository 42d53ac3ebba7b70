#include "json/keys.h"

enum { RANKED_KEYS = 16, MERGED_KEYS = 64, PILES = 256 };

/* Each key goes where the count of those before it says: no branch hangs on the order. */
static inline void
sort_by_rank(struct json_key *keys, size_t count, struct json_key *spare)
{
	uint32_t ranks[RANKED_KEYS];

	for (size_t i = 0; i < count; i++) {
		uint32_t rank = 0;

		for (size_t j = 0; j < i; j++) {
			bool before = keys[i].prefix < keys[j].prefix;

			ranks[j] += before;
			rank += !before;
		}
		ranks[i] = rank;
		spare[i] = keys[i];
	}
	for (size_t i = 0; i < count; i++)
		keys[ranks[i]] = spare[i];
}

static void sort_by_prefix(struct json_key *keys, size_t count, struct json_key *spare);

/* Deal keys, not all alike, into piles by the first eight bits that differ, and sort each. */
static void
sort_by_radix(struct json_key *keys, size_t count, struct json_key *spare)
{
	uint32_t ends[PILES] = {0};
	uint64_t differing = PILES - 1;

	for (size_t i = 1; i < count; i++)
		differing |= keys[i].prefix ^ keys[0].prefix;
	int shift = 56 - __builtin_clzll(differing);

	for (size_t i = 0; i < count; i++)
		ends[(keys[i].prefix >> shift) % PILES]++;
	for (uint32_t pile = 0, start = 0; pile < PILES; pile++) {
		start += ends[pile];
		ends[pile] = start - ends[pile];
	}
	memcpy(spare, keys, count * sizeof *keys);
	for (size_t i = 0; i < count; i++)
		keys[ends[(spare[i].prefix >> shift) % PILES]++] = spare[i];
	for (uint32_t pile = 0, start = 0; pile < PILES; start = ends[pile++])
		if (ends[pile] - start > 1)
			sort_by_prefix(keys + start, ends[pile] - start, spare);
}

/* A merge sort, but for very few keys or many. It keeps keys of one prefix in their order. */
static void
sort_by_prefix(struct json_key *keys, size_t count, struct json_key *spare)
{
	size_t ascending = 1, half = count / 2;

	if (count <= RANKED_KEYS) {
		sort_by_rank(keys, count, spare);
		return;
	}
	while (ascending < count && keys[ascending - 1].prefix <= keys[ascending].prefix)
		ascending++;
	if (ascending == count)
		return;
	if (count > MERGED_KEYS) {
		sort_by_radix(keys, count, spare);
		return;
	}
	sort_by_prefix(keys, half, spare);
	sort_by_prefix(keys + half, count - half, spare);
	memcpy(spare, keys, half * sizeof *keys);

	const struct json_key *left = spare, *right = keys + half, *end = keys + count;
	while (left < spare + half && right < end) {
		bool from_right = right->prefix < left->prefix;

		*keys++ = *(from_right ? right : left);
		right += from_right;
		left += !from_right;
	}
	memcpy(keys, left, (size_t)(spare + half - left) * sizeof *keys);
}

/*
 * Give keys that are alike up to depth the prefixes of what follows all that they share: seven
 * bytes, and how many are left, up to eight. Returns the depth of those.
 */
static size_t
take_later_prefixes(const struct json *object, struct json_key *keys, size_t count, size_t depth)
{
	struct span shared = json_key(object + keys[0].member);

	span_cut(&shared, depth);
	for (size_t i = 1; i < count && shared.len > 0; i++) {
		struct span key = json_key(object + keys[i].member);

		span_cut(&key, depth);
		shared.len = span_shared(shared, key);
	}
	depth += shared.len;
	for (size_t i = 0; i < count; i++) {
		struct span key = json_key(object + keys[i].member);

		span_cut(&key, depth);
		keys[i].prefix =
		    key_prefix(key.at, key.len < 7 ? key.len : 7) | (key.len < 8 ? key.len : 8);
	}
	return depth;
}

/* Sort by prefix, and then each run of one prefix by what comes later. known is 0 at first. */
static void
sort_keys(const struct json *object, struct json_key *keys, size_t count, struct json_key *spare,
          size_t known)
{
	sort_by_prefix(keys, count, spare);
	for (size_t start = 0, end; start < count; start = end) {
		uint64_t prefix = keys[start].prefix;

		for (end = start + 1; end < count && keys[end].prefix == prefix;)
			end++;
		if (end - start == 1 || (known > 0 && (prefix & 0xff) < 8))
			continue;
		size_t depth = take_later_prefixes(object, keys + start, end - start, known);

		sort_keys(object, keys + start, end - start, spare, depth + 7);
		while (start < end)
			keys[start++].prefix = prefix;
	}
}

int
keys_compare_utf16(struct span a, struct span b)
{
	size_t shared = span_shared(a, b);

	if (shared == a.len || shared == b.len)
		return (a.len > b.len) - (a.len < b.len);
	/* UTF-8 sorts the same, but that U+E000 to U+FFFF (EE, EF) follow the surrogate pairs. */
	int x = (unsigned char)a.at[shared], y = (unsigned char)b.at[shared];
	return (x == 0xee || x == 0xef ? x + 0x100 : x) - (y == 0xee || y == 0xef ? y + 0x100 : y);
}

/* Whether one key precedes the next, noting on the object where UTF-16 has them the other way. */
static bool
ascend(struct json *object, const struct json *before, const struct json *after)
{
	struct span a = json_key(before), b = json_key(after);
	size_t shared = span_shared(a, b);

	if (shared == a.len || shared == b.len)
		return a.len < b.len;
	if ((unsigned char)a.at[shared] > (unsigned char)b.at[shared])
		return false;
	if ((a.at[shared] & 0xfe) == 0xee && keys_compare_utf16(a, b) > 0)
		object->flags |= JSON_UTF16_SORT;
	return true;
}

/* The same as far as prefixes show: false leaves it open. */
static inline bool
plainly_ascend(uint64_t before, uint64_t after)
{
	if (before >= after)
		return false;
	if ((before & 0x8080808080808080U) == 0)
		return true;
	int shift = (63 - __builtin_clzll(before ^ after)) & ~7;
	return (before >> shift & 0xfe) != 0xee;
}

/* Link the keys in the order of places, or as they stand. Returns the first out of order. */
static inline const struct json *
link_members(struct json *object, const struct json_key *keys, size_t count, const uint8_t *places)
{
	struct json_key last = keys[places != NULL ? places[0] : 0];

	object->first = last.member;
	for (size_t i = 1; i < count; i++) {
		struct json_key key = keys[places != NULL ? places[i] : i];

		if (!plainly_ascend(last.prefix, key.prefix) &&
		    !ascend(object, object + last.member, object + key.member))
			return object + key.member;
		object[last.member].next = key.member;
		last = key;
	}
	object[last.member].next = 0;
	return NULL;
}

static __attribute__((noinline)) const struct json *
sort_and_link(struct json *object, struct json_key *keys, size_t count, struct key_order *order)
{
	for (size_t i = 0; i < count; i++)
		keys[i].place = (uint32_t)i;
	sort_keys(object, keys, count, keys + count, 0);
	if (count <= FEW_KEYS) {
		order->count = (uint8_t)count;
		for (size_t i = 0; i < count; i++)
			order->places[i] = (uint8_t)keys[i].place;
	}
	object->flags &= (uint8_t)~JSON_UTF16_SORT;
	return link_members(object, keys, count, NULL);
}

const struct json *
keys_link(struct json *object, struct json_key *keys, size_t count, struct key_orders *orders)
{
	if (count == 1)
		return link_members(object, keys, 1, NULL);

	uint64_t shape = keys[0].prefix + 3 * keys[count - 1].prefix + count;

	shape = (shape ^ shape >> 32) * 0x9e3779b97f4a7c15U;
	struct key_order *order = &orders->recent[shape >> (64 - KEY_ORDER_BITS)];

	if (order->count == count && order->shape == (uint16_t)(shape >> 32) &&
	    link_members(object, keys, count, order->places) == NULL)
		return NULL;
	order->shape = (uint16_t)(shape >> 32);
	return sort_and_link(object, keys, count, order);
}
