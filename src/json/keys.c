#include "json/keys.h"

enum { FEW_KEYS = 32 };

static inline bool
precedes(const struct json *object, struct json_key a, struct json_key b)
{
	if (__builtin_expect(a.prefix != b.prefix, 1))
		return a.prefix < b.prefix;
	return span_compare(json_key(object + a.member), json_key(object + b.member)) < 0;
}

static inline void
insertion_sort(const struct json *object, struct json_key *keys, size_t count)
{
	for (size_t sorted = 1; sorted < count; sorted++) {
		struct json_key key = keys[sorted];
		size_t place = sorted;

		for (; place > 0 && precedes(object, key, keys[place - 1]); place--)
			keys[place] = keys[place - 1];
		keys[place] = key;
	}
}

static void
merge_sort(const struct json *object, struct json_key *keys, size_t count, struct json_key *spare)
{
	if (count <= FEW_KEYS) {
		insertion_sort(object, keys, count);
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

/* Whether neighbours' prefixes leave it open that they are equal, or out of order in UTF-16. */
static inline bool
needs_closer_look(uint64_t before, uint64_t after)
{
	if (before == after)
		return true;
	int shift = (63 - __builtin_clzll(before ^ after)) & ~7;
	return (before >> shift & 0xfe) == 0xee;
}

const struct json *
keys_link(struct json *object, struct json_key *keys, size_t count)
{
	if (count <= FEW_KEYS)
		insertion_sort(object, keys, count);
	else
		merge_sort(object, keys, count, keys + count);

	struct json *last = object + keys[0].member;
	object->first = keys[0].member;
	for (size_t i = 1; i < count; i++) {
		struct json *member = object + keys[i].member;

		if (needs_closer_look(keys[i - 1].prefix, keys[i].prefix)) {
			int order = keys_compare_utf16(json_key(last), json_key(member));

			if (order == 0)
				return member;
			if (order > 0)
				object->flags |= JSON_UTF16_SORT;
		}
		last->next = keys[i].member;
		last = member;
	}
	last->next = 0;
	return NULL;
}
