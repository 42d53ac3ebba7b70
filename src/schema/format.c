#include "schema/format.h"
#include "base/memory.h"
#include "base/rfc3339.h"
#include "base/text.h"
#include "schema/ecma.h"
#include "schema/uri.h"

enum { MAX_LABEL = 63, MAX_HOSTNAME = 253, MAX_LOCAL_PART = 64 };

static bool
is_date_time(struct span text)
{
	return rfc3339_read(text, &(int64_t){0});
}

/* Take numbers with units that follow one another in this list, and count them. */
static size_t
take_units(struct span *rest, const char *units)
{
	const char *unit = NULL;

	for (size_t count = 0;; count++) {
		struct span after = *rest;

		if (span_cut_among(&after, ASCII_DIGITS).len == 0 || after.len == 0)
			return count;
		char letter = ascii_upper(*span_cut(&after, 1).at);
		if (!ascii_among(letter, units) || (unit != NULL && unit[1] != letter))
			return count;
		unit = strchr(units, letter);
		*rest = after;
	}
}

/* RFC 3339, appendix A. As in all ABNF, a letter may be of either case. */
static bool
is_duration(struct span text)
{
	if (!span_take(&text, "P") && !span_take(&text, "p"))
		return false;
	if (take_units(&text, "W") > 0)
		return text.len == 0;
	size_t last_units = take_units(&text, "YMD");

	if (span_take(&text, "T") || span_take(&text, "t"))
		last_units = take_units(&text, "HMS");
	return last_units > 0 && text.len == 0;
}

/* Without branches, which random digits would defeat, and of a length that compilers vectorise. */
static inline bool
fits_sixteen(const char *text, const char *shape)
{
	unsigned char misfits[16];
	uint64_t halves[2];

	for (size_t i = 0; i < sizeof misfits; i++) {
		unsigned char c = (unsigned char)text[i];
		int hex = ((unsigned char)(c - '0') < 10) | ((unsigned char)((c | 0x20) - 'a') < 6);
		int dash = c == '-';

		misfits[i] = (unsigned char)(((hex | dash) ^ 1) | (dash ^ (shape[i] == '-')));
	}
	memcpy(halves, misfits, sizeof halves);
	return (halves[0] | halves[1]) == 0;
}

static bool
is_uuid(struct span text)
{
	static const char shape[] = "xxxxxxxx-xxxx-xxxx-xxxx-xxxxxxxxxxxx";

	return text.len == sizeof shape - 1 && fits_sixteen(text.at, shape) &&
	       fits_sixteen(text.at + 16, shape + 16) && fits_sixteen(text.at + 20, shape + 20);
}

/* Its length in characters, or 0 where it is no label. */
static size_t
label_length(struct span label, bool international)
{
	size_t length = 0;

	if (label.len == 0 || label.at[0] == '-' || label.at[label.len - 1] == '-')
		return 0;
	for (; label.len > 0; length++)
		if (ascii_alphanumeric(*label.at) || *label.at == '-')
			span_cut(&label, 1);
		else if (!international || utf8_next(&label) <= 0xa0)
			return 0;
	return length;
}

static bool
is_domain(struct span text, bool international)
{
	size_t total = 0;

	do {
		size_t length = label_length(span_cut_before(&text, "."), international);

		if (length == 0 || length > MAX_LABEL)
			return false;
		total += length + (text.len > 0);
	} while (span_take(&text, "."));
	return total <= MAX_HOSTNAME;
}

static bool
is_hostname(struct span text)
{
	return is_domain(text, false);
}

static bool
is_idn_hostname(struct span text)
{
	return is_domain(text, true);
}

static bool
take_quoted_rest(struct span *rest, bool international)
{
	while (!span_take(rest, "\"")) {
		bool escaped = span_take(rest, "\\");

		if (rest->len == 0)
			return false;
		int32_t code = utf8_next(rest);
		if (code < ' ' || code == 0x7f || (code > 0x7f && (escaped || !international)))
			return false;
	}
	return true;
}

static bool
take_atoms(struct span *rest, bool international)
{
	do {
		struct span atom = span_cut_before(rest, ".@");

		if (atom.len == 0)
			return false;
		while (atom.len > 0)
			if (ascii_alphanumeric(*atom.at) ||
			    ascii_among(*atom.at, "!#$%&'*+-/=?^_`{|}~"))
				span_cut(&atom, 1);
			else if (!international || utf8_next(&atom) < 0x80)
				return false;
	} while (span_take(rest, "."));
	return true;
}

/* RFC 5321's Mailbox, or RFC 6531's. */
static bool
is_mailbox(struct span text, bool international)
{
	struct span rest = text;
	bool local = span_take(&rest, "\"") ? take_quoted_rest(&rest, international)
	                                    : take_atoms(&rest, international);

	if (!local || text.len - rest.len > MAX_LOCAL_PART || !span_take(&rest, "@"))
		return false;
	if (!span_take(&rest, "["))
		return is_domain(rest, international);
	struct span address = span_cut_before(&rest, "]");
	if (!span_is(rest, "]"))
		return false;
	return uri_is_ipv4(address) || (span_is_nocase(span_cut_before(&address, ":"), "IPv6") &&
	                                span_take(&address, ":") && uri_is_ipv6(address));
}

static bool
is_email(struct span text)
{
	return is_mailbox(text, false);
}

static bool
is_idn_email(struct span text)
{
	return is_mailbox(text, true);
}

static bool
is_uri_reference(struct span text)
{
	return uri_is_reference(text, false);
}

static bool
is_iri_reference(struct span text)
{
	return uri_is_reference(text, true);
}

static bool
is_uri(struct span text)
{
	return uri_split(text).scheme.at != NULL && is_uri_reference(text);
}

static bool
is_iri(struct span text)
{
	return uri_split(text).scheme.at != NULL && is_iri_reference(text);
}

static bool
is_json_pointer(struct span text)
{
	if (text.len > 0 && *text.at != '/')
		return false;
	do
		span_cut_before(&text, "~");
	while (span_take(&text, "~0") || span_take(&text, "~1"));
	return text.len == 0;
}

static bool
take_integer(struct span *rest)
{
	return span_take(rest, "0") || span_cut_among(rest, ASCII_DIGITS).len > 0;
}

static bool
is_relative_json_pointer(struct span text)
{
	if (!take_integer(&text) ||
	    ((span_take(&text, "+") || span_take(&text, "-")) && !take_integer(&text)))
		return false;
	return span_is(text, "#") || is_json_pointer(text);
}

static bool
is_regex(struct span text)
{
	struct ecma_translation translation = {0};
	bool sound = ecma_translate(&translation, text, &(struct fault){0}) == 0;

	buf_free(&translation.pcre);
	return sound;
}

static const struct format formats[] = {
    {"date-time", is_date_time, "a date and time such as 2026-01-31T09:30:00Z"},
    {"date", rfc3339_is_date, "a date such as 2026-01-31"},
    {"time", rfc3339_is_time, "a time with its offset, such as 09:30:00Z"},
    {"duration", is_duration, "a duration such as P1DT12H"},
    {"email", is_email, "an email address"},
    {"idn-email", is_idn_email, "an email address"},
    {"hostname", is_hostname, "a host name"},
    {"idn-hostname", is_idn_hostname, "a host name"},
    {"ipv4", uri_is_ipv4, "an IPv4 address such as 192.0.2.1"},
    {"ipv6", uri_is_ipv6, "an IPv6 address such as 2001:db8::1"},
    {"uri", is_uri, "a URI with a scheme, such as https://example.com/a%20b"},
    {"uri-reference", is_uri_reference, "a URI or a relative reference"},
    {"iri", is_iri, "an IRI with a scheme"},
    {"iri-reference", is_iri_reference, "an IRI or a relative reference"},
    {"uuid", is_uuid, "a UUID (hexadecimal digits in groups of 8-4-4-4-12)"},
    {"uri-template", uri_is_template, "a URI template such as /runs/{id}"},
    {"json-pointer", is_json_pointer, "a JSON pointer such as /steps/0"},
    {"relative-json-pointer", is_relative_json_pointer, "a relative JSON pointer such as 1/name"},
    {"regex", is_regex, "an ECMA-262 regular expression"},
};

const struct format *
format_find(struct span name)
{
	for (size_t i = 0; i < COUNT_OF(formats); i++)
		if (span_is(name, formats[i].name))
			return &formats[i];
	return NULL;
}
