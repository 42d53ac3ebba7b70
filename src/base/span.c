#include "base/span.h"
#include "base/text.h"

bool
span_is_nocase(struct span text, const char *string)
{
	for (size_t i = 0; i < text.len; i++)
		if (string[i] == '\0' || ascii_lower(text.at[i]) != ascii_lower(string[i]))
			return false;
	return string[text.len] == '\0';
}

bool
span_starts(struct span text, const char *prefix)
{
	size_t len = strlen(prefix);

	return text.len >= len && span_equal((struct span){text.at, len}, span_of(prefix));
}

size_t
span_shared(struct span a, struct span b)
{
	size_t shared = 0, shorter = a.len < b.len ? a.len : b.len;

	while (shorter - shared >= 8 && memcmp(a.at + shared, b.at + shared, 8) == 0)
		shared += 8;
	while (shared < shorter && a.at[shared] == b.at[shared])
		shared++;
	return shared;
}

int
span_compare(struct span a, struct span b)
{
	size_t shorter = a.len < b.len ? a.len : b.len;

	/* Most keys differ at once, and a call costs more than that. */
	if (shorter > 0 && a.at[0] != b.at[0])
		return (unsigned char)a.at[0] - (unsigned char)b.at[0];
	int order = shorter > 0 ? memcmp(a.at, b.at, shorter) : 0;

	return order != 0 ? order : (a.len > b.len) - (a.len < b.len);
}

/* Unicode's White_Space, the four separators that Python also strips, and the BOM. */
static bool
is_space(int32_t c)
{
	if (c < 0x80)
		return (c >= '\t' && c <= '\r') || (c >= 0x1c && c <= ' ');
	return c == 0x85 || c == 0xa0 || c == 0x1680 || (c >= 0x2000 && c <= 0x200a) ||
	       c == 0x2028 || c == 0x2029 || c == 0x202f || c == 0x205f || c == 0x3000 ||
	       c == 0xfeff;
}

struct span
span_trim(struct span text)
{
	for (struct span rest = text; rest.len > 0 && is_space(utf8_next(&rest));)
		text = rest;
	while (text.len > 0) {
		size_t last = text.len - 1;

		while (last > 0 && text.len - last < 3 && (text.at[last] & 0xc0) == 0x80)
			last--;
		struct span tail = {text.at + last, text.len - last};
		if (!is_space(utf8_next(&tail)) || tail.len > 0)
			break;
		text.len = last;
	}
	return text;
}

bool
span_take(struct span *rest, const char *prefix)
{
	bool starts = span_starts(*rest, prefix);

	if (starts)
		span_cut(rest, strlen(prefix));
	return starts;
}

static struct span
cut_run(struct span *rest, const char *set, bool inside)
{
	size_t len = 0;

	while (len < rest->len && ascii_among(rest->at[len], set) == inside)
		len++;
	return span_cut(rest, len);
}

struct span
span_cut_before(struct span *rest, const char *stops)
{
	return cut_run(rest, stops, false);
}

struct span
span_cut_among(struct span *rest, const char *choices)
{
	return cut_run(rest, choices, true);
}
