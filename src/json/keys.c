#include "json/keys.h"

static inline bool
precedes(const struct json *object, struct json_key a, struct json_key b)
{
	if (__builtin_expect(a.prefix != b.prefix, 1))
		return a.prefix < b.prefix;
	return span_compare(json_key(object + a.member), json_key(object + b.member)) < 0;
}

/* Each key goes where the count of those before it says: no branch hangs on the order. */
static inline void
sort_few(const struct json *object, struct json_key *keys, size_t count, struct json_key *spare)
{
	uint32_t ranks[FEW_KEYS];

	for (size_t i = 0; i < count; i++) {
		uint32_t rank = 0;

		for (size_t j = 0; j < i; j++) {
			bool before = precedes(object, keys[i], keys[j]);

			ranks[j] += before;
			rank += !before;
		}
		ranks[i] = rank;
		spare[i] = keys[i];
	}
	for (size_t i = 0; i < count; i++)
		keys[ranks[i]] = spare[i];
}

static void
merge_sort(const struct json *object, struct json_key *keys, size_t count, struct json_key *spare)
{
	if (count <= FEW_KEYS) {
		sort_few(object, keys, count, spare);
		return;
	}
	size_t half = count / 2, left = 0, right = half;

	merge_sort(object, keys, half, spare);
	merge_sort(object, keys + half, count - half, spare);
	memcpy(spare, keys, half * sizeof *keys);
	for (struct json_key *to = keys; left < half; to++) {
		bool from_right = right < count && precedes(object, keys[right], spare[left]);

		*to = from_right ? keys[right++] : spare[left++];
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

	if (span_compare(a, b) >= 0)
		return false;
	if (keys_compare_utf16(a, b) > 0)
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

/* Link the keys in the order of places, or as they stand. Returns the first that does not ascend.
 */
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
	merge_sort(object, keys, count, keys + count);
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
	uint64_t shape = keys[0].prefix + 3 * keys[count - 1].prefix + count;

	shape = (shape ^ shape >> 32) * 0x9e3779b97f4a7c15U;
	struct key_order *order = &orders->recent[shape >> (64 - KEY_ORDER_BITS)];

	if (order->count == count && order->shape == (uint16_t)(shape >> 32) &&
	    link_members(object, keys, count, order->places) == NULL)
		return NULL;
	order->shape = (uint16_t)(shape >> 32);
	return sort_and_link(object, keys, count, order);
}
