#include "json/escape.h"
#include "base/text.h"

const char short_escapes[256] = {
    ['"'] = '"',  ['\\'] = '\\', ['/'] = '/',  ['b'] = '\b',
    ['f'] = '\f', ['n'] = '\n',  ['r'] = '\r', ['t'] = '\t',
};

/* clang-format off */
const unsigned char hex_digits[256] = {
	['0'] = 1, 2, 3, 4, 5, 6, 7, 8, 9, 10,
	['A'] = 11, 12, 13, 14, 15, 16,
	['a'] = 11, 12, 13, 14, 15, 16,
};
/* clang-format on */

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
