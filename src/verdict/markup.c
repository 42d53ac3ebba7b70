#include "verdict/markup.h"
#include "base/text.h"

/* How XML must spell the character that starts rest, or NULL for as it is. Sets its length. */
static const char *
xml_spelling(struct span rest, size_t *len)
{
	*len = 1;
	switch (*rest.at) {
	case '&':
		return "&amp;";
	case '<':
		return "&lt;";
	case '>':
		return "&gt;";
	case '"':
		return "&quot;";
	case '\xef': /* U+FFFE and U+FFFF are no XML characters, even as references */
		*len = 3;
		return span_starts(rest, "\xef\xbf\xbe")   ? "\\ufffe"
		       : span_starts(rest, "\xef\xbf\xbf") ? "\\uffff"
		                                           : NULL;
	default:
		return NULL;
	}
}

void
markup_xml(struct buf *out, struct span text)
{
	for (size_t plain = 0, len; plain < text.len;) {
		const char *spelling =
		    xml_spelling((struct span){text.at + plain, text.len - plain}, &len);

		if (spelling == NULL) {
			plain++;
			continue;
		}
		text_printable(out, span_cut(&text, plain));
		buf_string(out, spelling);
		span_cut(&text, len);
		plain = 0;
	}
	text_printable(out, text);
}

/*
 * A longer fence would allow any run of backticks, but renderers stop matching fences at some
 * length. So the fence is two at most, and a backtick that follows another is spelled as in JSON.
 */
void
markup_code_span(struct buf *out, struct span text)
{
	bool fenced = memchr(text.at, '`', text.len) != NULL;

	buf_string(out, fenced ? "`` " : "`");
	for (const char *tick; (tick = memchr(text.at, '`', text.len)) != NULL;) {
		text_printable(out, span_cut(&text, (size_t)(tick - text.at) + 1));
		for (; span_starts(text, "`"); span_cut(&text, 1))
			buf_string(out, "\\u0060");
	}
	text_printable(out, text);
	buf_string(out, fenced ? " ``" : "`");
}
