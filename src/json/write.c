#include "json/write.h"
#include "base/text.h"
#include "json/escape.h"

static void
write_code_units(struct buf *out, int32_t code)
{
	if (code >= 0x10000) {
		write_code_units(out, 0xd800 + ((code - 0x10000) >> 10));
		code = 0xdc00 + (code & 0x3ff);
	}
	buf_string(out, "\\u");
	for (int shift = 12; shift >= 0; shift -= 4)
		buf_char(out, "0123456789abcdef"[code >> shift & 15]);
}

static bool
is_plain(char c)
{
	return (unsigned char)(c - ' ') < 0x7f - ' ' && c != '"' && c != '\\';
}

/* The same of eight bytes at once: each term sets a high bit if there is a byte of its kind. */
static bool
are_plain(const char *at)
{
	const uint64_t ones = 0x0101010101010101U;
	uint64_t word;

	memcpy(&word, at, sizeof word);
	return ((word | (word + ones) | (word - ones * ' ') | ((word ^ ones * '"') - ones) |
	         ((word ^ ones * '\\') - ones)) &
	        ones * 0x80) == 0;
}

static void
write_quoted(struct buf *out, struct span text, bool ascii)
{
	buf_char(out, '"');
	while (text.len > 0) {
		size_t plain = 0;

		while (text.len - plain >= 8 && are_plain(text.at + plain))
			plain += 8;
		while (plain < text.len && is_plain(text.at[plain]))
			plain++;
		buf_span(out, span_cut(&text, plain));
		if (text.len == 0)
			break;
		int32_t code = utf8_next(&text);
		if (code == UTF8_INVALID)
			code = UNICODE_REPLACEMENT;
		if (ascii && code >= 0x7f) {
			write_code_units(out, code);
		} else {
			char *end = escape_write(buf_reserve(out, ESCAPE_MAX_BYTES), code);

			out->len = (size_t)(end - out->at);
		}
	}
	buf_char(out, '"');
}

void
json_write_string(struct buf *out, struct span text)
{
	write_quoted(out, text, false);
}

void
json_write_ascii(struct buf *out, struct span text)
{
	write_quoted(out, text, true);
}

void
json_write_key(struct buf *out, const struct json *member)
{
	buf_span(out, json_key_spelling(member));
	buf_char(out, ':');
}

/* Whether no white space lies between the value's tokens: their lengths then add up to its own. */
static bool
is_compact(const struct json *value)
{
	size_t len = 0;

	for (const struct json *node = value; node < value + value->size; node++) {
		if (node->type < JSON_ARRAY) {
			len += node->len;
			continue;
		}
		len += node->size > 1 ? 1 : 2;
		json_each (item, node)
			len += node->type == JSON_OBJECT ? json_key_spelling(item).len + 2 : 1;
	}
	return len == value->len;
}

static void
write_tokens(struct buf *out, const struct json *value)
{
	if (value->type < JSON_ARRAY) {
		buf_span(out, json_spelling(value));
		return;
	}
	buf_char(out, value->text[0]);
	json_each (item, value) {
		if (item != value + 1)
			buf_char(out, ',');
		if (value->type == JSON_OBJECT)
			json_write_key(out, item);
		write_tokens(out, item);
	}
	buf_char(out, value->text[value->len - 1]);
}

void
json_write_compact(struct buf *out, const struct json *value)
{
	if (is_compact(value))
		buf_span(out, json_spelling(value));
	else
		write_tokens(out, value);
}
