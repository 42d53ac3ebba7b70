#include <stdio.h>
#include <stdlib.h>

#include "base/buf.h"
#include "base/diag.h"
#include "base/memory.h"

void
buf_grow(struct buf *buf, size_t more)
{
	buf->at = xgrow(buf->at, &buf->room, buf->len + more + 64, 1);
}

void
buf_free(struct buf *buf)
{
	free(buf->at);
	*buf = (struct buf){0};
}

struct span
decimal_spell(char room[DECIMAL_BYTES], uint64_t number)
{
	size_t first = DECIMAL_BYTES;

	do
		room[--first] = (char)('0' + number % 10);
	while ((number /= 10) > 0);
	return (struct span){room + first, DECIMAL_BYTES - first};
}

void
buf_number(struct buf *buf, uint64_t number)
{
	char room[DECIMAL_BYTES];

	buf_span(buf, decimal_spell(room, number));
}

void
buf_vprintf(struct buf *buf, const char *format, va_list arguments)
{
	for (size_t need = 128;;) {
		char *end = buf_reserve(buf, need);
		va_list copy;

		va_copy(copy, arguments);
		int len = vsnprintf(end, buf->room - buf->len, format, copy);
		va_end(copy);
		if (len < 0)
			die("a message is too long to format");
		need = (size_t)len;
		if (need < buf->room - buf->len) {
			buf->len += need;
			return;
		}
	}
}

void
buf_printf(struct buf *buf, const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);
	buf_vprintf(buf, format, arguments);
	va_end(arguments);
}

char *
buf_terminate(struct buf *buf)
{
	*buf_reserve(buf, 1) = '\0';
	return buf->at;
}

void
buf_pack(struct buf *buf, struct span text)
{
	buf_add(buf, &text.len, sizeof text.len);
	buf_span(buf, text);
}

struct span
span_unpack(struct span *packed)
{
	size_t len;

	memcpy(&len, span_cut(packed, sizeof len).at, sizeof len);
	return span_cut(packed, len);
}
