/* Characters: ASCII whatever the locale, UTF-8, and text made safe to show. */
#ifndef BASE_TEXT_H
#define BASE_TEXT_H

#include <stdint.h>

#include "base/buf.h"

enum { UTF8_INVALID = -1, UNICODE_REPLACEMENT = 0xfffd };

#define ASCII_DIGITS "0123456789"
#define UTF8_BOM "\xef\xbb\xbf"

static inline struct span
without_bom(struct span text)
{
	if (span_starts(text, UTF8_BOM))
		span_cut(&text, sizeof UTF8_BOM - 1);
	return text;
}

static inline char
ascii_lower(char c)
{
	return (char)(c >= 'A' && c <= 'Z' ? c + ('a' - 'A') : c);
}

static inline char
ascii_upper(char c)
{
	return (char)(c >= 'a' && c <= 'z' ? c - ('a' - 'A') : c);
}

static inline bool
ascii_digit(char c)
{
	return c >= '0' && c <= '9';
}

static inline bool
ascii_letter(char c)
{
	return ascii_lower(c) >= 'a' && ascii_lower(c) <= 'z';
}

static inline bool
ascii_alphanumeric(char c)
{
	return ascii_letter(c) || ascii_digit(c);
}

/* Unlike strchr, this finds no NUL. */
static inline bool
ascii_among(char c, const char *choices)
{
	while (*choices != '\0' && *choices != c)
		choices++;
	return *choices != '\0';
}

/* The value of a hexadecimal digit of either case, or -1. */
static inline int
hex_value(char c)
{
	c = ascii_lower(c);
	return ascii_digit(c) ? c - '0' : c >= 'a' && c <= 'f' ? c - 'a' + 10 : -1;
}

/* Take one character off *rest, which is not empty. A bad byte is taken alone, as UTF8_INVALID. */
int32_t utf8_next(struct span *rest);

/* Write a code point at to, which has room for four bytes. Returns the end. */
static inline char *
utf8_put(char *to, int32_t code)
{
	if (code < 0x80) {
		*to++ = (char)code;
		return to;
	}
	if (code < 0x800) {
		*to++ = (char)(0xc0 | code >> 6);
	} else {
		*to++ = (char)(code < 0x10000 ? 0xe0 | code >> 12 : 0xf0 | code >> 18);
		if (code >= 0x10000)
			*to++ = (char)(0x80 | (code >> 12 & 0x3f));
		*to++ = (char)(0x80 | (code >> 6 & 0x3f));
	}
	*to++ = (char)(0x80 | (code & 0x3f));
	return to;
}

/*
 * Add text so that it stays on one line and cannot drive a terminal: controls, line separators
 * and bidirectional controls are spelled as in JSON, and bytes that are not UTF-8 become U+FFFD.
 */
void text_printable(struct buf *out, struct span text);

/* Add at most limit bytes of text, cut between characters, and "..." where some were left out. */
void text_excerpt(struct buf *out, struct span text, size_t limit);

/* "s", unless count is 1. */
const char *plural(uint64_t count);

#endif
