#include <errno.h>
#include <unistd.h>

#include "base/table.h"
#include "digest/digest.h"
#include "link/print.h"

/* With the role and a UUID, this much fits one block of SHA-256. */
static unsigned char salt[16];

void
print_choose_salt(void)
{
	/* libcrypto's generator would cost megabytes and milliseconds to start, for 16 bytes. */
	if (getentropy(salt, sizeof salt) < 0)
		die("no random bytes: %s", strerror(errno));
}

static struct print
hash_salted(uint8_t role, struct span text)
{
	struct hasher hasher;
	struct print print;

	hasher_begin(&hasher);
	hasher_add(&hasher, (struct span){(const char *)salt, sizeof salt});
	hasher_add(&hasher, (struct span){(const char *)&role, 1});
	hasher_add(&hasher, text);
	struct digest digest = hasher_end(&hasher);
	memcpy(&print, digest.bytes, sizeof print);
	return print;
}

struct print
print_of(struct print_cache *cache, uint8_t role, struct span text)
{
	if (text.len > PRINT_CACHE_TEXT)
		return hash_salted(role, text);
	uint64_t mixed = table_hash_ends(text) + ((uint64_t)role << (64 - PRINT_CACHE_BITS));
	struct cached_print *cached = &cache->recent[mixed >> (64 - PRINT_CACHE_BITS)];

	if (cached->role != role || !span_equal((struct span){cached->text, cached->len}, text)) {
		*cached =
		    (struct cached_print){hash_salted(role, text), role, (uint8_t)text.len, ""};
		memcpy(cached->text, text.at, text.len);
	}
	return cached->print;
}
