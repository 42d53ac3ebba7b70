/* Borrowed bytes with a length. They may hold NULs, and need not end in one. */
#ifndef BASE_SPAN_H
#define BASE_SPAN_H

#include <stdbool.h>
#include <stddef.h>
#include <string.h>

struct span {
	const char *at;
	size_t len;
};

#define SPAN(literal) ((struct span){"" literal, sizeof(literal) - 1})

static inline struct span
span_of(const char *string)
{
	return (struct span){string, strlen(string)};
}

static inline bool
span_equal(struct span a, struct span b)
{
	return a.len == b.len && (b.len == 0 || memcmp(a.at, b.at, b.len) == 0);
}

static inline bool
span_is(struct span text, const char *string)
{
	return span_equal(text, span_of(string));
}

/* Like span_is, whatever the case of ASCII letters on either side. */
bool span_is_nocase(struct span text, const char *string);

bool span_starts(struct span text, const char *prefix);

/* Order by bytes, as memcmp does; a prefix comes first. */
int span_compare(struct span a, struct span b);

/* How many bytes a and b share from their start. */
size_t span_shared(struct span a, struct span b);

/* Without the white space at either end, ASCII's and Unicode's. */
struct span span_trim(struct span text);

/* Remove the first len bytes from *rest, which must have them, and return them. */
static inline struct span
span_cut(struct span *rest, size_t len)
{
	struct span head = {rest->at, len};

	rest->at += len;
	rest->len -= len;
	return head;
}

/* Remove prefix from *rest, if it starts so. */
bool span_take(struct span *rest, const char *prefix);

/* Remove and return the bytes before the first of these, or the run of these, that starts *rest. */
struct span span_cut_before(struct span *rest, const char *stops);
struct span span_cut_among(struct span *rest, const char *choices);

#endif
