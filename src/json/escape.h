/* Escapes inside JSON strings, in both directions. */
#ifndef JSON_ESCAPE_H
#define JSON_ESCAPE_H

#include <stdint.h>

#include "base/span.h"

enum { ESCAPE_INVALID = -1, ESCAPE_MAX_BYTES = 6 };

/* By the letter after a backslash, the character it stands for; 0 for 'u' and for no escape. */
extern const char short_escapes[256];

/* By a hexadecimal digit, one more than its value; 0 for any other byte. */
extern const unsigned char hex_digits[256];

/* The code unit of a \uXXXX at this place, or a negative number. */
static inline int32_t
code_unit(const char *at)
{
	const unsigned char *hex = (const unsigned char *)at + 2;

	if (memcmp(at, "\\u", 2) != 0)
		return ESCAPE_INVALID;
	/* A byte that is no digit makes its term negative, and so the whole. */
	return (hex_digits[hex[0]] - 1) * 0x1000 | (hex_digits[hex[1]] - 1) * 0x100 |
	       (hex_digits[hex[2]] - 1) * 0x10 | (hex_digits[hex[3]] - 1);
}

/*
 * Read the escape whose backslash is at *at, and move past it. A surrogate pair is one escape,
 * and an unpaired surrogate is returned as it is. Returns the code point, or ESCAPE_INVALID.
 */
static inline int32_t
escape_read(const char **at)
{
	int32_t code = code_unit(*at), low;

	if (code < 0) {
		code = (unsigned char)short_escapes[(unsigned char)(*at)[1]];
		*at += 2;
		return code != 0 ? code : ESCAPE_INVALID;
	}
	*at += ESCAPE_MAX_BYTES;
	if (code >> 10 != 0xd800 >> 10 || (low = code_unit(*at)) >> 10 != 0xdc00 >> 10)
		return code;
	*at += ESCAPE_MAX_BYTES;
	return 0x10000 + ((code - 0xd800) << 10) + (low - 0xdc00);
}

/* Write a character as canonical form spells it: escaped only where it must be. Returns the end. */
char *escape_write(char *to, int32_t code);

/*
 * Write the text between a valid string's quotes without its escapes, which is never longer.
 * An unpaired surrogate keeps its own three bytes where exact, and else becomes U+FFFD.
 */
char *unescape(char *to, struct span escaped, bool exact);

/* How many bytes from at come before the next backslash, or before end. */
static inline size_t
plain_run(const char *at, const char *end)
{
	const char *backslash = memchr(at, '\\', (size_t)(end - at));

	return (size_t)((backslash != NULL ? backslash : end) - at);
}

static inline bool
is_surrogate(int32_t code)
{
	return code >= 0xd800 && code <= 0xdfff;
}

#endif
