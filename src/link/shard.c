#include "link/shard.h"
#include "base/text.h"
#include "digest/digest.h"

/* 0 where there are no digits. It stops before a digit that would overflow. */
static uint32_t
take_number(const char **text)
{
	uint32_t number = 0;

	for (; ascii_digit(**text) && number < UINT32_MAX / 10; ++*text)
		number = number * 10 + (uint32_t)(**text - '0');
	return number;
}

bool
shard_parse(struct shard *shard, const char *text)
{
	uint32_t number = take_number(&text);

	if (number == 0 || *text++ != '/')
		return false;
	*shard = (struct shard){number - 1, take_number(&text)};
	return *text == '\0' && number <= shard->count;
}

bool
shard_holds(struct shard shard, const struct json *value, struct buf *scratch)
{
	struct hasher hasher;
	uint32_t hash = 0;

	if (shard.count <= 1 || json_type(value) != JSON_STRING)
		return shard.index == 0;
	hasher_begin(&hasher);
	hasher_add(&hasher, json_text(value, scratch));

	struct digest digest = hasher_end(&hasher);
	for (size_t i = 0; i < sizeof hash; i++)
		hash = hash << 8 | digest.bytes[i];
	return hash % shard.count == shard.index;
}
