#include <stdlib.h>
#include <yaml.h>

#include "base/memory.h"
#include "base/text.h"
#include "json/write.h"
#include "json/yaml_scalar.h"

/* Changing an integer's base takes quadratic time. */
enum { MAX_RADIX_DIGITS = 10000 };

static bool
spells(struct span text, const char *lower, const char *title, const char *upper)
{
	return span_is(text, lower) || span_is(text, title) || span_is(text, upper);
}

static bool
add_null(struct buf *json, struct span text)
{
	if (text.len > 0 && !span_is(text, "~") && !spells(text, "null", "Null", "NULL"))
		return false;
	buf_string(json, "null");
	return true;
}

static bool
add_boolean(struct buf *json, struct span text)
{
	bool truth = spells(text, "true", "True", "TRUE");

	if (!truth && !spells(text, "false", "False", "FALSE"))
		return false;
	buf_string(json, truth ? "true" : "false");
	return true;
}

/* Take the first byte off *rest and return it, if it is one of choices; or else return 0. */
static int
cut_one_of(struct span *rest, const char *choices)
{
	if (rest->len == 0 || *rest->at == '\0' || strchr(choices, *rest->at) == NULL)
		return 0;
	return *span_cut(rest, 1).at;
}

static struct span
cut_digits(struct span *rest, int radix)
{
	size_t len = 0;

	while (len < rest->len && hex_value(rest->at[len]) >= 0 && hex_value(rest->at[len]) < radix)
		len++;
	return span_cut(rest, len);
}

static void
add_whole_part(struct buf *json, bool negative, struct span digits)
{
	while (digits.len > 0 && *digits.at == '0')
		span_cut(&digits, 1);
	if (negative)
		buf_char(json, '-');
	buf_span(json, digits.len > 0 ? digits : SPAN("0"));
}

/* 8 or 16 where text is a 0o or 0x integer; or else 0. */
static int
radix_of(struct span text)
{
	int radix = span_starts(text, "0o") ? 8 : span_starts(text, "0x") ? 16 : 0;

	if (radix == 0)
		return 0;
	span_cut(&text, 2);
	return cut_digits(&text, radix).len > 0 && text.len == 0 ? radix : 0;
}

static void
add_in_decimal(struct buf *json, struct span digits, int radix)
{
	enum { LIMB = 1000000000 };
	uint32_t *limbs = xcalloc(digits.len / 7 + 1, sizeof *limbs); /* least first */
	size_t top = 0;

	for (size_t i = 0; i < digits.len; i++) {
		uint64_t carry = (uint64_t)hex_value(digits.at[i]);

		for (size_t limb = 0; limb <= top; limb++, carry /= LIMB) {
			carry += (uint64_t)limbs[limb] * (uint64_t)radix;
			limbs[limb] = (uint32_t)(carry % LIMB);
		}
		if (carry > 0)
			limbs[++top] = (uint32_t)carry;
	}
	buf_number(json, limbs[top]);
	while (top-- > 0)
		buf_printf(json, "%09u", (unsigned)limbs[top]);
	free(limbs);
}

static bool
add_integer(struct buf *json, struct span text)
{
	int radix = radix_of(text);

	if (radix != 0) {
		span_cut(&text, 2);
		add_in_decimal(json, text, radix);
		return true;
	}
	bool negative = cut_one_of(&text, "+-") == '-';
	struct span digits = cut_digits(&text, 10);
	if (digits.len == 0 || text.len > 0)
		return false;
	add_whole_part(json, negative, digits);
	return true;
}

static bool
add_float(struct buf *json, struct span text)
{
	bool negative = cut_one_of(&text, "+-") == '-';
	struct span whole = cut_digits(&text, 10);
	struct span fraction = cut_one_of(&text, ".") ? cut_digits(&text, 10) : SPAN("");
	struct span exponent = text;

	if (cut_one_of(&text, "eE")) {
		cut_one_of(&text, "+-");
		if (cut_digits(&text, 10).len == 0)
			return false;
	}
	if (whole.len + fraction.len == 0 || text.len > 0)
		return false;
	add_whole_part(json, negative, whole);
	buf_char(json, '.');
	buf_span(json, fraction.len > 0 ? fraction : SPAN("0"));
	buf_span(json, exponent);
	return true;
}

static bool
add_string(struct buf *json, struct span text)
{
	json_write_string(json, text);
	return true;
}

static bool
is_not_finite(struct span text)
{
	if (spells(text, ".nan", ".NaN", ".NAN"))
		return true;
	cut_one_of(&text, "+-");
	return spells(text, ".inf", ".Inf", ".INF");
}

int
yaml_refuse_tag(struct fault *fault, const char *tag)
{
	static const char core[] = "tag:yaml.org,2002:";
	bool short_form = span_starts(span_of(tag), core);

	return fault_set(fault, "the tag %s%.80s does not fit this value in YAML's core schema",
	                 short_form ? "!!" : "", short_form ? tag + strlen(core) : tag);
}

int
yaml_scalar_to_json(struct buf *json, struct span text, const char *tag, struct fault *fault)
{
	/* In the order that they are tried. Each adds nothing unless text is of its kind. */
	static const struct {
		const char *tag;
		bool (*add)(struct buf *json, struct span text);
	} kinds[] = {
	    {YAML_NULL_TAG, add_null},   {YAML_BOOL_TAG, add_boolean}, {YAML_INT_TAG, add_integer},
	    {YAML_FLOAT_TAG, add_float}, {YAML_STR_TAG, add_string},
	};

	if (tag == NULL || strcmp(tag, YAML_STR_TAG) != 0) {
		if (is_not_finite(text))
			return fault_set(fault,
			                 "JSON has no number %.*s; quote it to mean the text",
			                 (int)text.len, text.at);
		if (text.len > 2 + MAX_RADIX_DIGITS && radix_of(text) != 0)
			return fault_set(fault,
			                 "a 0o or 0x integer of over %d digits; "
			                 "quote it to mean the text",
			                 MAX_RADIX_DIGITS);
	}
	for (size_t i = 0; i < COUNT_OF(kinds); i++)
		if ((tag == NULL || strcmp(tag, kinds[i].tag) == 0) && kinds[i].add(json, text))
			return 0;
	return yaml_refuse_tag(fault, tag != NULL ? tag : "?");
}
