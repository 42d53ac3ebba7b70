#include "base/text.h"

int32_t
utf8_next(struct span *rest)
{
	static const int32_t least[] = {0, 0x80, 0x800, 0x10000};
	unsigned char lead = (unsigned char)*span_cut(rest, 1).at;

	if (lead < 0x80)
		return lead;
	size_t more = lead >= 0xf0 ? 3 : lead >= 0xe0 ? 2 : 1;
	if (lead < 0xc0 || lead > 0xf4 || rest->len < more)
		return UTF8_INVALID;
	int32_t code = lead & (0x3f >> more);
	for (size_t i = 0; i < more; i++) {
		if ((rest->at[i] & 0xc0) != 0x80)
			return UTF8_INVALID;
		code = code << 6 | (rest->at[i] & 0x3f);
	}
	if (code < least[more] || code > 0x10ffff || (code >= 0xd800 && code <= 0xdfff))
		return UTF8_INVALID;
	span_cut(rest, more);
	return code;
}

static bool
is_unprintable(int32_t c)
{
	return c < ' ' || (c >= 0x7f && c <= 0x9f) || (c >= 0x2028 && c <= 0x202e) ||
	       (c >= 0x2066 && c <= 0x2069) || c == 0x061c || c == 0x200e || c == 0x200f;
}

/* Copy the plain ASCII off the front of *rest in one piece, and say whether any text is left. */
static bool
copy_plain(struct buf *out, struct span *rest)
{
	size_t len = 0;

	while (len < rest->len && rest->at[len] >= ' ' && rest->at[len] <= '~')
		len++;
	buf_span(out, span_cut(rest, len));
	return rest->len > 0;
}

void
text_printable(struct buf *out, struct span text)
{
	while (copy_plain(out, &text)) {
		const char *start = text.at;
		int32_t c = utf8_next(&text);

		if (c == UTF8_INVALID)
			buf_string(out, "\xef\xbf\xbd");
		else if (c == '\n' || c == '\r' || c == '\t')
			buf_string(out, c == '\n' ? "\\n" : c == '\r' ? "\\r" : "\\t");
		else if (is_unprintable(c))
			buf_printf(out, "\\u%04x", (unsigned)c);
		else
			buf_add(out, start, (size_t)(text.at - start));
	}
}

void
text_excerpt(struct buf *out, struct span text, size_t limit)
{
	if (text.len <= limit) {
		buf_span(out, text);
		return;
	}
	while (limit > 0 && (text.at[limit] & 0xc0) == 0x80)
		limit--;
	buf_add(out, text.at, limit);
	buf_string(out, "...");
}

const char *
plural(uint64_t count)
{
	return count == 1 ? "" : "s";
}
