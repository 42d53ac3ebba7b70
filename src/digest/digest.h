/* SHA-256 from libcrypto, and its "sha256:" spelling. All of it is safe in any thread. */
#ifndef DIGEST_DIGEST_H
#define DIGEST_DIGEST_H

#include <openssl/sha.h>

#include "base/diag.h"
#include "json/canon.h"

enum { DIGEST_BYTES = 32, DIGEST_TEXT_LEN = sizeof "sha256:" - 1 + 2 * (size_t)DIGEST_BYTES };

struct digest {
	unsigned char bytes[DIGEST_BYTES];
};

struct hasher {
	SHA256_CTX state;
};

void hasher_begin(struct hasher *hasher);
void hasher_add(struct hasher *hasher, struct span bytes);
struct digest hasher_end(struct hasher *hasher);

struct digest digest_of(struct span bytes);

/* Hash a file's own bytes, gzipped or not; "-" is standard input. Returns 0, or -1 with *fault. */
int digest_file(struct digest *digest, const char *name, struct fault *fault);

static inline bool
digest_equal(const struct digest *a, const struct digest *b)
{
	return memcmp(a->bytes, b->bytes, DIGEST_BYTES) == 0;
}

/* Add "sha256:" and 64 digits of lower-case hex. */
void digest_write(struct buf *out, const struct digest *digest);

/* The same, into DIGEST_TEXT_LEN bytes at text, with no NUL. */
void digest_spell(char *text, const struct digest *digest);

/* Read exactly that spelling; false for any other. */
bool digest_parse(struct digest *digest, struct span text);

/* The same, from a JSON string however it is escaped; false for any other value, or none. */
bool digest_from_json(struct digest *digest, const struct json *value);

/* Hash a value's canonical form, which is left in scratch in place of what that held. */
enum canon_status digest_value(struct digest *digest, const struct json *value, struct canon *canon,
                               struct buf *scratch);

/*
 * Whether stated is the hash of value under jcs or, failing that, under python: how every checker
 * tests a stored hash. Of canon, only omit is read. A value with no canonical form never holds.
 */
bool digest_holds(const struct digest *stated, const struct json *value, struct canon canon,
                  struct buf *scratch);

struct deferred;

/* The same, but where deferred is not NULL, a yes may be one that it has yet to confirm. */
bool digest_holds_so_far(const struct digest *stated, const struct json *value, struct canon canon,
                         struct buf *scratch, struct deferred *deferred);

#endif
