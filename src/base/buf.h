/*
 * Owned bytes that grow. A zeroed buf is empty and ready; set len to 0 to reuse one.
 * Growing moves the bytes, so a span into a buf lasts only until the next addition.
 */
#ifndef BASE_BUF_H
#define BASE_BUF_H

#include <stdarg.h>
#include <stdint.h>

#include "base/span.h"

struct buf {
	char *at;
	size_t len, room;
};

void buf_grow(struct buf *buf, size_t more);
void buf_free(struct buf *buf);

/* Make room for more bytes, and return where they go. The caller then advances len. */
static inline char *
buf_reserve(struct buf *buf, size_t more)
{
	if (buf->room - buf->len <= more)
		buf_grow(buf, more);
	return buf->at + buf->len;
}

static inline void
buf_add(struct buf *buf, const void *bytes, size_t len)
{
	if (len > 0)
		memcpy(buf_reserve(buf, len), bytes, len);
	buf->len += len;
}

static inline void
buf_span(struct buf *buf, struct span text)
{
	buf_add(buf, text.at, text.len);
}

static inline void
buf_string(struct buf *buf, const char *string)
{
	buf_add(buf, string, strlen(string));
}

static inline void
buf_char(struct buf *buf, char c)
{
	buf_add(buf, &c, 1);
}

enum { DECIMAL_BYTES = 20 };

/* A number's digits, which are put at the end of room. */
struct span decimal_spell(char room[DECIMAL_BYTES], uint64_t number);

void buf_number(struct buf *buf, uint64_t number);
void buf_printf(struct buf *buf, const char *format, ...) __attribute__((format(printf, 2, 3)));
void buf_vprintf(struct buf *buf, const char *format, va_list arguments)
    __attribute__((format(printf, 2, 0)));

static inline struct span
buf_view(const struct buf *buf)
{
	return (struct span){buf->at != NULL ? buf->at : "", buf->len};
}

/* The contents as a C string. The NUL is not counted in len. */
char *buf_terminate(struct buf *buf);

/* Add text behind its length, for span_unpack to take off the front of *packed again. */
void buf_pack(struct buf *buf, struct span text);
struct span span_unpack(struct span *packed);

#endif
