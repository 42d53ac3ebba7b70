#include "json/escape.h"
#include "base/text.h"

const char short_escapes[256] = {
    ['"'] = '"',  ['\\'] = '\\', ['/'] = '/',  ['b'] = '\b',
    ['f'] = '\f', ['n'] = '\n',  ['r'] = '\r', ['t'] = '\t',
};

/* The code unit of a \uXXXX at this place, or ESCAPE_INVALID. */
static int32_t
code_unit(const char *at)
{
	int32_t unit = 0;

	if (at[0] != '\\' || at[1] != 'u')
		return ESCAPE_INVALID;
	/* A negative digit leaves the unit negative, so one test does for all four. */
	for (int i = 2; i < ESCAPE_MAX_BYTES; i++)
		unit = unit * 16 | hex_value(at[i]);
	return unit < 0 ? ESCAPE_INVALID : unit;
}

int32_t
escape_read(const char **at)
{
	int32_t code = (unsigned char)short_escapes[(unsigned char)(*at)[1]];

	if (code != 0) {
		*at += 2;
		return code;
	}
	code = code_unit(*at);
	if (code == ESCAPE_INVALID)
		return code;
	*at += ESCAPE_MAX_BYTES;
	if (code >= 0xd800 && code < 0xdc00) {
		int32_t low = code_unit(*at);

		if (low >= 0xdc00 && low <= 0xdfff) {
			*at += ESCAPE_MAX_BYTES;
			return 0x10000 + ((code - 0xd800) << 10) + (low - 0xdc00);
		}
	}
	return code;
}

char *
escape_write(char *to, int32_t code)
{
	static const char letters[] = "uuuuuuuubtnufruuuuuuuuuuuuuuuuuu";

	if (code >= ' ') {
		if (code == '"' || code == '\\')
			*to++ = '\\';
		return utf8_put(to, code);
	}
	*to++ = '\\';
	*to++ = letters[code];
	if (letters[code] == 'u')
		for (int shift = 12; shift >= 0; shift -= 4)
			*to++ = "0123456789abcdef"[code >> shift & 15];
	return to;
}

char *
unescape(char *to, struct span escaped, bool exact)
{
	const char *at = escaped.at, *end = at + escaped.len;

	while (at < end) {
		if (*at == '\\') {
			int32_t code = escape_read(&at);

			to =
			    utf8_put(to, is_surrogate(code) && !exact ? UNICODE_REPLACEMENT : code);
		} else {
			size_t plain = plain_run(at, end);

			to = (char *)memcpy(to, at, plain) + plain;
			at += plain;
		}
	}
	return to;
}
