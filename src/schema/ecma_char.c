/* The parts of a pattern that match one character: literals, escapes and classes. */
#include "schema/ecma_read.h"
#include "schema/ecma_set.h"

enum { MAX_CODE = 0x10ffff };

static int32_t
hex_code(struct span digits)
{
	int32_t code = 0;

	for (size_t i = 0; i < digits.len; i++)
		if (hex_value(digits.at[i]) < 0 ||
		    (code = code * 16 + hex_value(digits.at[i])) > MAX_CODE)
			return BAD;
	return code;
}

static int32_t
read_hex(struct reader *r, size_t len)
{
	int32_t code = r->rest.len >= len ? hex_code(span_cut(&r->rest, len)) : BAD;

	return code != BAD ? code : refuse(r, "\\x needs two hexadecimal digits, and \\u four");
}

static int32_t
read_unicode_escape(struct reader *r)
{
	static const char problem[] = "\\u{...} needs a hexadecimal number up to 10FFFF";

	if (take(r, "{")) {
		int32_t code = hex_code(read_until(r, '}', problem));

		return code != BAD ? code : refuse(r, problem);
	}
	int32_t high = read_hex(r, 4);
	if (high < 0xd800 || high > 0xdbff || r->rest.len < 6 || !span_starts(r->rest, "\\u"))
		return high;
	int32_t low = hex_code((struct span){r->rest.at + 2, 4});
	if (low < 0xdc00 || low > 0xdfff)
		return high;
	span_cut(&r->rest, 6);
	return 0x10000 + ((high - 0xd800) << 10) + (low - 0xdc00);
}

/* After a backslash: a character, or SET once a set's members have been written. */
static int32_t
read_escape(struct reader *r)
{
	static const char controls[] = "btnvfr";

	if (r->rest.len == 0)
		return refuse(r, "it ends in a backslash");
	char letter = *span_cut(&r->rest, 1).at;

	if (ascii_among(letter, "^$\\.*+?()[]{}|/"))
		return letter;
	if (ascii_among(letter, controls))
		return '\b' + (int32_t)(strchr(controls, letter) - controls);
	if (letter == '0' && !next_is(r, ASCII_DIGITS))
		return 0;
	if (letter == 'c' && r->rest.len > 0 && ascii_letter(*r->rest.at))
		return *span_cut(&r->rest, 1).at % 32;
	if (letter == 'x')
		return read_hex(r, 2);
	if (letter == 'u')
		return read_unicode_escape(r);
	r->out->needs_utf |= letter != 'd' && letter != 'w';
	if (ascii_lower(letter) == 'p' && take(r, "{")) {
		struct span name = read_until(r, '}', "\\p{ needs a name and a }");

		return ecma_set_of_property(r->pcre, name, letter == 'P')
		           ? SET
		           : refuse(r, "\\p{...} names no known Unicode property");
	}
	if (ecma_set_of_letter(r->pcre, letter))
		return SET;
	return refuse(r, "it has an escape that ECMA-262's Unicode mode does not allow");
}

static int32_t
read_character(struct reader *r)
{
	if (take(r, "\\"))
		return read_escape(r);
	int32_t code = utf8_next(&r->rest);
	return code != UTF8_INVALID ? code : refuse(r, "it is not valid Unicode");
}

/* As a number, which no context can give another meaning. */
static void
write_character(struct reader *r, int32_t code)
{
	r->out->needs_utf |= code > 0x7f;
	if (code >= 0)
		buf_printf(r->pcre, "\\x{%x}", (unsigned)code);
}

static int32_t
read_class_member(struct reader *r)
{
	int32_t code = take(r, "\\-") ? '-' : read_character(r);

	write_character(r, code);
	return code;
}

void
ecma_read_class(struct reader *r)
{
	bool negated = take(r, "^"), empty = next_is(r, "]");

	r->out->needs_utf |= negated || empty;
	buf_string(r->pcre, negated != empty ? "[^" : "[");
	if (empty)
		buf_string(r->pcre, "\\x00-\\x{10ffff}");
	while (r->rest.len > 0 && !next_is(r, "]")) {
		int32_t low = read_class_member(r);

		if (r->rest.len < 2 || span_starts(r->rest, "-]") || !take(r, "-"))
			continue;
		buf_char(r->pcre, '-');
		if (read_class_member(r) < low || low == SET)
			refuse(r, "a range must run from a lower character to a higher one");
	}
	if (!take(r, "]"))
		refuse(r, "a [ is never closed");
	buf_char(r->pcre, ']');
}

void
ecma_read_single(struct reader *r)
{
	buf_char(r->pcre, '[');
	write_character(r, read_character(r));
	buf_char(r->pcre, ']');
}
