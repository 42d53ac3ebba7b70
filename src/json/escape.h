/* Escapes inside JSON strings, in both directions. */
#ifndef JSON_ESCAPE_H
#define JSON_ESCAPE_H

#include <stdint.h>

#include "base/span.h"

enum { ESCAPE_INVALID = -1, ESCAPE_MAX_BYTES = 6 };

/* By the letter after a backslash, the character that it stands for; 0 for 'u' and for no escape.
 */
extern const char short_escapes[256];

/*
 * Read the escape whose backslash is at *at, and move past it. A surrogate pair is one escape,
 * and an unpaired surrogate is returned as it is. Returns the code point, or ESCAPE_INVALID.
 */
int32_t escape_read(const char **at);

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
