/*
 * libcrypto's SHA256_* calls, and not EVP: they run the same code, but load no provider at
 * start-up and allocate nothing for each of millions of small records.
 */
#define OPENSSL_SUPPRESS_DEPRECATED

#include "digest/digest.h"
#include "digest/deferred.h"
#include "stream/input.h"

#define PREFIX "sha256:"

void
hasher_begin(struct hasher *hasher)
{
	SHA256_Init(&hasher->state);
}

void
hasher_add(struct hasher *hasher, struct span bytes)
{
	SHA256_Update(&hasher->state, bytes.at, bytes.len);
}

struct digest
hasher_end(struct hasher *hasher)
{
	struct digest digest;

	SHA256_Final(digest.bytes, &hasher->state);
	return digest;
}

struct digest
digest_of(struct span bytes)
{
	struct hasher hasher;

	hasher_begin(&hasher);
	hasher_add(&hasher, bytes);
	return hasher_end(&hasher);
}

int
digest_file(struct digest *digest, const char *name, struct fault *fault)
{
	char block[1 << 16];
	struct input input;
	struct hasher hasher;
	ssize_t len;

	if (input_open(&input, name, fault) < 0)
		return -1;
	input.raw = true;
	hasher_begin(&hasher);
	while ((len = input_read(&input, block, sizeof block, fault)) > 0)
		hasher_add(&hasher, (struct span){block, (size_t)len});
	input_close(&input);
	*digest = hasher_end(&hasher);
	return (int)len;
}

static inline char
hex_digit(unsigned char value)
{
	return (char)(value + (value < 10 ? '0' : 'a' - 10));
}

/* These two loops have no branch or table, so that compilers make vector code of them. */
void
digest_spell(char *text, const struct digest *digest)
{
	char hex[2 * DIGEST_BYTES];

	for (size_t i = 0; i < DIGEST_BYTES; i++) {
		hex[2 * i] = hex_digit(digest->bytes[i] >> 4);
		hex[2 * i + 1] = hex_digit(digest->bytes[i] & 15);
	}
	memcpy(text, SPAN(PREFIX).at, SPAN(PREFIX).len);
	memcpy(text + SPAN(PREFIX).len, hex, sizeof hex);
}

void
digest_write(struct buf *out, const struct digest *digest)
{
	digest_spell(buf_reserve(out, DIGEST_TEXT_LEN), digest);
	out->len += DIGEST_TEXT_LEN;
}

bool
digest_parse(struct digest *digest, struct span text)
{
	unsigned char values[2 * DIGEST_BYTES], wrong = 0;

	if (text.len != DIGEST_TEXT_LEN ||
	    !span_equal(span_cut(&text, strlen(PREFIX)), SPAN(PREFIX)))
		return false;
	for (size_t i = 0; i < sizeof values; i++) {
		unsigned char digit = (unsigned char)(text.at[i] - '0');
		unsigned char letter = (unsigned char)(text.at[i] - 'a');

		wrong |= (unsigned char)((digit > 9) & (letter > 5));
		values[i] = (unsigned char)(digit > 9 ? letter + 10 : digit);
	}
	for (size_t i = 0; i < DIGEST_BYTES; i++)
		digest->bytes[i] = (unsigned char)(values[2 * i] << 4 | values[2 * i + 1]);
	return wrong == 0;
}

bool
digest_from_json(struct digest *digest, const struct json *value)
{
	struct buf scratch = {0};
	bool valid = digest_parse(digest, json_text(value, &scratch));

	if (scratch.at != NULL)
		buf_free(&scratch);
	return valid;
}

enum canon_status
digest_value(struct digest *digest, const struct json *value, struct canon *canon,
             struct buf *scratch)
{
	scratch->len = 0;
	enum canon_status status = json_canon(scratch, value, canon);

	if (status == CANON_OK)
		*digest = digest_of(buf_view(scratch));
	return status;
}

bool
digest_holds_so_far(const struct digest *stated, const struct json *value, struct canon canon,
                    struct buf *scratch, struct deferred *deferred)
{
	struct digest actual = {{0}};

	canon = (struct canon){.dialect = DIALECT_JCS, .omit = {canon.omit[0], canon.omit[1]}};
	scratch->len = 0;
	if (json_canon(scratch, value, &canon) == CANON_OK) {
		if (deferred != NULL && !canon.dialects_differ &&
		    deferred_take(deferred, scratch, stated))
			return true;
		actual = digest_of(buf_view(scratch));
		if (digest_equal(&actual, stated))
			return true;
	}
	canon.dialect = DIALECT_PYTHON;
	return canon.dialects_differ && digest_value(&actual, value, &canon, scratch) == CANON_OK &&
	       digest_equal(&actual, stated);
}

bool
digest_holds(const struct digest *stated, const struct json *value, struct canon canon,
             struct buf *scratch)
{
	return digest_holds_so_far(stated, value, canon, scratch, NULL);
}
