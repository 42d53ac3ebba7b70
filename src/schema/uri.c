#include <arpa/inet.h>

#include "base/text.h"
#include "schema/uri.h"

#define UNRESERVED "-._~"
#define SUB_DELIMS "!$&'()*+,;="
#define IN_HOST UNRESERVED SUB_DELIMS
#define IN_PATH IN_HOST ":@/"

/* Which characters beyond ASCII a part may hold. */
enum repertoire { ASCII_ONLY, UNICODE, UNICODE_AND_PRIVATE };

struct uri
uri_split(struct span text)
{
	struct uri uri = {0};
	struct span rest = text.at != NULL ? text : SPAN(""), whole = rest;
	struct span scheme = span_cut_before(&rest, ":/?#");

	if (scheme.len > 0 && span_take(&rest, ":"))
		uri.scheme = scheme;
	else
		rest = whole;
	if (span_take(&rest, "//"))
		uri.authority = span_cut_before(&rest, "/?#");
	uri.path = span_cut_before(&rest, "?#");
	if (span_take(&rest, "?"))
		uri.query = span_cut_before(&rest, "#");
	if (span_take(&rest, "#"))
		uri.fragment = rest;
	return uri;
}

static void
add_without_dots(struct buf *out, struct span path)
{
	if (span_take(&path, "/"))
		buf_char(out, '/');
	size_t root = out->len;

	while (path.len > 0) {
		struct span segment = span_cut_before(&path, "/");
		bool more = span_take(&path, "/");

		if (span_is(segment, "..")) {
			out->len -= out->len > root;
			while (out->len > root && out->at[out->len - 1] != '/')
				out->len--;
		} else if (!span_is(segment, ".")) {
			buf_add(out, segment.at, segment.len + more);
		}
	}
}

static void
add_merged(struct buf *out, struct uri base, struct span path)
{
	struct buf merged = {0};

	if (base.authority.at != NULL && base.path.len == 0)
		base.path = SPAN("/");
	while (base.path.len > 0 && base.path.at[base.path.len - 1] != '/')
		base.path.len--;
	buf_span(&merged, base.path);
	buf_span(&merged, path);
	add_without_dots(out, buf_view(&merged));
	buf_free(&merged);
}

static void
add_part(struct buf *out, const char *delimiter, struct span part)
{
	if (part.at != NULL) {
		buf_string(out, delimiter);
		buf_span(out, part);
	}
}

void
uri_resolve(struct buf *out, struct span base_text, struct span reference)
{
	struct uri base = uri_split(base_text), uri = uri_split(reference);
	bool rooted = uri.scheme.at != NULL || uri.authority.at != NULL;
	struct span scheme = uri.scheme.at != NULL ? uri.scheme : base.scheme;

	for (size_t i = 0; i < scheme.len; i++)
		buf_char(out, ascii_lower(scheme.at[i]));
	if (scheme.len > 0)
		buf_char(out, ':');
	add_part(out, "//", rooted ? uri.authority : base.authority);
	if (rooted || span_starts(uri.path, "/")) {
		add_without_dots(out, uri.path);
	} else if (uri.path.len > 0) {
		add_merged(out, base, uri.path);
	} else {
		buf_span(out, base.path);
		if (uri.query.at == NULL)
			uri.query = base.query;
	}
	add_part(out, "?", uri.query);
	add_part(out, "#", uri.fragment);
}

/* Take a %XX off *rest and return its byte, or take nothing and return -1. */
static int
take_encoded(struct span *rest)
{
	if (rest->len < 3 || rest->at[0] != '%' || hex_value(rest->at[1]) < 0 ||
	    hex_value(rest->at[2]) < 0)
		return -1;
	const char *at = span_cut(rest, 3).at;
	return hex_value(at[1]) * 16 + hex_value(at[2]);
}

bool
uri_decode(struct buf *out, struct span text)
{
	for (;;) {
		buf_span(out, span_cut_before(&text, "%"));
		int byte = take_encoded(&text);
		if (byte < 0)
			return text.len == 0;
		buf_char(out, (char)byte);
	}
}

void
uri_encode_path(struct buf *out, struct span path)
{
	for (size_t i = 0; i < path.len; i++)
		if (ascii_alphanumeric(path.at[i]) || ascii_among(path.at[i], IN_PATH))
			buf_char(out, path.at[i]);
		else
			buf_printf(out, "%%%02X", (unsigned char)path.at[i]);
}

/* RFC 3987's ucschar and iprivate. */
static bool
in_repertoire(int32_t code, enum repertoire repertoire)
{
	if (repertoire == ASCII_ONLY || code < 0xa0 || (code & 0xfffe) == 0xfffe)
		return false;
	if ((code >= 0xe000 && code <= 0xf8ff) || code >= 0xf0000)
		return repertoire == UNICODE_AND_PRIVATE;
	return code < 0xd800 || (code >= 0xf900 && code <= 0xfdcf) ||
	       (code >= 0xfdf0 && code <= 0xffef) || (code >= 0x10000 && code < 0xe0000) ||
	       code >= 0xe1000;
}

/* Whether text has only letters, digits, %XX, these marks and that repertoire. */
static bool
made_of(struct span text, const char *marks, enum repertoire repertoire)
{
	while (text.len > 0)
		if (ascii_alphanumeric(*text.at) || ascii_among(*text.at, marks))
			span_cut(&text, 1);
		else if (take_encoded(&text) < 0 && !in_repertoire(utf8_next(&text), repertoire))
			return false;
	return true;
}

static bool
made_of_plain(struct span text, const char *marks)
{
	return text.len > 0 && memchr(text.at, '%', text.len) == NULL &&
	       made_of(text, marks, ASCII_ONLY);
}

static bool
is_address(int family, struct span text)
{
	char string[INET6_ADDRSTRLEN] = "";

	if (text.len >= sizeof string || !made_of_plain(text, ".:"))
		return false;
	memcpy(string, text.at, text.len);
	return inet_pton(family, string, &(struct in6_addr){0}) == 1;
}

bool
uri_is_ipv4(struct span text)
{
	return is_address(AF_INET, text);
}

bool
uri_is_ipv6(struct span text)
{
	return is_address(AF_INET6, text);
}

static bool
is_ip_literal(struct span text)
{
	if (!span_take(&text, "v") && !span_take(&text, "V"))
		return uri_is_ipv6(text);
	return span_cut_among(&text, ASCII_DIGITS "abcdefABCDEF").len > 0 &&
	       span_take(&text, ".") && made_of_plain(text, IN_HOST ":");
}

static bool
is_authority(struct span text, enum repertoire repertoire)
{
	struct span rest = text, user = span_cut_before(&rest, "@");

	if (!span_take(&rest, "@"))
		rest = text;
	else if (!made_of(user, IN_HOST ":", repertoire))
		return false;
	if (span_take(&rest, "[")) {
		if (!is_ip_literal(span_cut_before(&rest, "]")) || !span_take(&rest, "]"))
			return false;
	} else if (!made_of(span_cut_before(&rest, ":"), IN_HOST, repertoire)) {
		return false;
	}
	if (span_take(&rest, ":"))
		span_cut_among(&rest, ASCII_DIGITS);
	return rest.len == 0;
}

bool
uri_is_reference(struct span text, bool international)
{
	struct uri uri = uri_split(text);
	enum repertoire repertoire = international ? UNICODE : ASCII_ONLY;

	if (uri.scheme.at != NULL
	        ? !ascii_letter(*uri.scheme.at) || !made_of_plain(uri.scheme, "+-.")
	        : span_starts(text, ":"))
		return false;
	return (uri.authority.at == NULL || is_authority(uri.authority, repertoire)) &&
	       made_of(uri.path, IN_PATH, repertoire) &&
	       made_of(uri.query, IN_PATH "?", international ? UNICODE_AND_PRIVATE : ASCII_ONLY) &&
	       made_of(uri.fragment, IN_PATH "?", repertoire);
}

static bool
take_variable(struct span *rest)
{
	do {
		struct span name = span_cut_before(rest, ".:*,}");

		if (name.len == 0 || !made_of(name, "_", ASCII_ONLY))
			return false;
	} while (span_take(rest, "."));
	if (span_take(rest, "*") || !span_take(rest, ":"))
		return true;
	struct span length = span_cut_among(rest, ASCII_DIGITS);
	return length.len >= 1 && length.len <= 4 && *length.at != '0';
}

bool
uri_is_template(struct span text)
{
	while (made_of(span_cut_before(&text, "{"), IN_PATH "?#[]", UNICODE_AND_PRIVATE)) {
		if (!span_take(&text, "{"))
			return true;
		if (text.len > 0 && ascii_among(*text.at, "+#./;?&=,!@|"))
			span_cut(&text, 1);
		do {
			if (!take_variable(&text))
				return false;
		} while (span_take(&text, ","));
		if (!span_take(&text, "}"))
			return false;
	}
	return false;
}
