#include "schema/ecma.h"
#include "base/text.h"
#include "schema/ecma_set.h"

enum { MAX_DEPTH = 200, MAX_GROUPS = 1000, MAX_CODE = 0x10ffff };

/* What reading a character gives in place of a code point. */
enum { BAD = -1, SET = -2 };

struct reader {
	struct span rest;
	struct ecma_translation *out;
	struct buf *pcre;
	const char *problem;
	unsigned depth, lookbehinds, groups;
	uint64_t highest_reference;
	struct buf names,
	    wanted_names; /* packed: one for each group, and those referred to early */
	bool closed[MAX_GROUPS + 1];
	/*
	 * ECMA-262 forgets captures at each turn of a loop, rejects an empty turn, and matches a
	 * lookbehind backwards. PCRE2 does not, and a backreference can tell. A bit is a group.
	 */
	uint64_t referred, unreliable;
};

/* What is known of a part of the pattern. */
struct part {
	bool repeatable, can_be_empty;
	uint64_t captures, skippable; /* its groups, and those that a match may pass by */
};

static struct part read_alternatives(struct reader *r);

/* Keep the first problem, and read no further. */
static int32_t
refuse(struct reader *r, const char *problem)
{
	if (r->problem == NULL)
		r->problem = problem;
	r->rest.len = 0;
	return BAD;
}

static bool
take(struct reader *r, const char *prefix)
{
	return span_take(&r->rest, prefix);
}

static bool
next_is(const struct reader *r, const char *choices)
{
	return r->rest.len > 0 && ascii_among(*r->rest.at, choices);
}

static struct span
read_until(struct reader *r, char end, const char *problem)
{
	const char *found = memchr(r->rest.at, end, r->rest.len);

	if (found == NULL || found == r->rest.at) {
		refuse(r, problem);
		return SPAN("");
	}
	struct span text = span_cut(&r->rest, (size_t)(found - r->rest.at));
	span_cut(&r->rest, 1);
	return text;
}

static bool
read_number(struct reader *r, uint64_t *number)
{
	size_t before = r->rest.len;

	for (*number = 0; next_is(r, ASCII_DIGITS); span_cut(&r->rest, 1))
		if (*number <= UINT32_MAX)
			*number = *number * 10 + (uint64_t)(*r->rest.at - '0');
	return r->rest.len < before;
}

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

static void
read_class(struct reader *r)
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

/* The last bit stands for all later groups. */
static uint64_t
group_bit(uint64_t group)
{
	return UINT64_C(1) << (group < 63 ? group : 63);
}

/* 0 where no group so far has this name. */
static unsigned
group_named(const struct reader *r, struct span name)
{
	struct span names = buf_view(&r->names);

	for (unsigned group = 1; names.len > 0; group++)
		if (span_equal(span_unpack(&names), name))
			return group;
	return 0;
}

static struct span
read_name(struct reader *r)
{
	static const char problem[] = "a group's name must be an identifier between < and >";
	struct span name = read_until(r, '>', problem);

	for (size_t i = 0; i < name.len; i++) {
		char c = name.at[i];

		if (!ascii_letter(c) && !ascii_among(c, "$_") && (unsigned char)c < 0x80 &&
		    (i == 0 || !ascii_digit(c)))
			refuse(r, problem);
	}
	return name;
}

static void
read_backreference(struct reader *r)
{
	uint64_t group;

	if (take(r, "k<")) {
		struct span name = read_name(r);

		if ((group = group_named(r, name)) == 0)
			buf_pack(&r->wanted_names, name);
	} else if (!read_number(r, &group)) {
		refuse(r, "\\k needs a group's name between < and >");
	}
	if (group > r->highest_reference)
		r->highest_reference = group;
	r->out->inexact |= r->lookbehinds > 0;
	if (group > r->groups || !r->closed[group]) {
		buf_string(r->pcre, "(?:)"); /* a group that has yet to end has captured nothing */
		return;
	}
	r->out->needs_captures = true;
	r->referred |= group_bit(group);
	buf_printf(r->pcre, "(?:(?(%u)\\g{%u}))", (unsigned)group, (unsigned)group);
}

static unsigned
open_capture(struct reader *r)
{
	struct span name = take(r, "?<") ? read_name(r) : SPAN("");

	if (name.len == 0 && next_is(r, "?"))
		refuse(r, "(? must go on with :, =, !, <=, <! or <name>");
	else if (name.len > 0 && group_named(r, name) != 0)
		refuse(r, "two groups have the same name");
	else if (r->groups == MAX_GROUPS)
		refuse(r, "it has over 1000 capturing groups");
	if (r->problem != NULL)
		return 0;
	buf_pack(&r->names, name);
	return ++r->groups;
}

static struct part
read_group(struct reader *r)
{
	const char *start = r->rest.at;
	bool behind = take(r, "?<=") || take(r, "?<!");
	bool looks = behind || take(r, "?=") || take(r, "?!");
	bool captures = !looks && !take(r, "?:");

	buf_char(r->pcre, '(');
	buf_add(r->pcre, start, (size_t)(r->rest.at - start));
	unsigned group = captures ? open_capture(r) : 0;
	if (++r->depth > MAX_DEPTH)
		refuse(r, "its groups nest over 200 deep");
	r->lookbehinds += behind;
	struct part part = read_alternatives(r);
	r->lookbehinds -= behind;
	r->depth--;
	if (!take(r, ")"))
		refuse(r, "a ( is never closed");
	buf_char(r->pcre, ')');

	if (group != 0) {
		r->closed[group] = true;
		part.captures |= group_bit(group);
	}
	if (behind)
		r->unreliable |= part.captures;
	r->out->needs_utf |= looks;
	r->out->intricate |= looks || next_is(r, "*+?{");
	part.repeatable = !looks;
	part.can_be_empty |= looks;
	return part;
}

static bool
read_assertion(struct reader *r)
{
	const char *pcre = take(r, "^")     ? "\\A"
	                   : take(r, "$")   ? "\\z"
	                   : take(r, "\\b") ? "\\b"
	                                    : NULL;

	if (pcre == NULL && take(r, "\\B")) {
		pcre = "\\B";
		r->out->needs_utf = true; /* it holds between the bytes of one character */
	}
	if (pcre != NULL)
		buf_string(r->pcre, pcre);
	return pcre != NULL;
}

static struct part
read_atom(struct reader *r)
{
	bool escape = r->rest.len > 1 && *r->rest.at == '\\';

	if (read_assertion(r))
		return (struct part){.can_be_empty = true};
	if (take(r, "("))
		return read_group(r);
	if (escape && ascii_among(r->rest.at[1], "123456789k")) {
		span_cut(&r->rest, 1);
		read_backreference(r);
		return (struct part){.repeatable = true, .can_be_empty = true};
	}
	if (take(r, "[")) {
		read_class(r);
	} else if (take(r, ".")) {
		r->out->needs_utf = true;
		buf_string(r->pcre, "[^\\n\\r\\x{2028}\\x{2029}]");
	} else if (next_is(r, "*+?")) {
		refuse(r, "a quantifier has nothing to repeat");
	} else if (next_is(r, "]{}")) {
		refuse(r, "a ], { or } that stands for itself needs a backslash");
	} else {
		buf_char(r->pcre, '[');
		write_character(r, read_character(r));
		buf_char(r->pcre, ']');
	}
	return (struct part){.repeatable = true};
}

static void
read_bounds(struct reader *r, uint64_t *least, uint64_t *most)
{
	bool sound = read_number(r, least);

	if (!take(r, ","))
		*most = *least;
	else if (!read_number(r, most))
		*most = UINT64_MAX;
	if (!sound || !take(r, "}") || *least > *most)
		refuse(r, "a count must be {n}, {n,} or {n,m}, with n at most m");
}

static struct part
read_term(struct reader *r)
{
	struct part part = read_atom(r);

	if (!part.repeatable || !next_is(r, "*+?{"))
		return part;
	const char *start = span_cut(&r->rest, 1).at;
	uint64_t least = *start == '+', most = *start == '?' ? 1 : UINT64_MAX;

	if (*start == '{')
		read_bounds(r, &least, &most);
	take(r, "?");
	buf_add(r->pcre, start, (size_t)(r->rest.at - start));

	if (most > 1)
		r->unreliable |= part.skippable;
	if (part.can_be_empty && least < most)
		r->unreliable = UINT64_MAX;
	if (least == 0) {
		part.can_be_empty = true;
		part.skippable = part.captures;
	}
	return part;
}

static struct part
read_alternatives(struct reader *r)
{
	struct part whole = {0};

	for (bool several = false;; several = true) {
		bool can_be_empty = true;

		while (r->rest.len > 0 && !next_is(r, "|)")) {
			struct part term = read_term(r);

			can_be_empty &= term.can_be_empty;
			whole.captures |= term.captures;
			whole.skippable |= term.skippable;
		}
		whole.can_be_empty |= can_be_empty;
		if (several)
			whole.skippable = whole.captures;
		if (!take(r, "|"))
			return whole;
		buf_char(r->pcre, '|');
	}
}

int
ecma_translate(struct ecma_translation *out, struct span source, struct fault *fault)
{
	struct reader r = {.rest = source, .out = out, .pcre = &out->pcre};

	read_alternatives(&r);
	if (r.rest.len > 0)
		refuse(&r, "a ) closes nothing");
	bool dangling = r.highest_reference > r.groups;
	for (struct span wanted = buf_view(&r.wanted_names); wanted.len > 0 && !dangling;)
		dangling = group_named(&r, span_unpack(&wanted)) == 0;
	if (dangling)
		refuse(&r, "a backreference names no group");
	out->inexact |= (r.referred & r.unreliable) != 0;
	buf_free(&r.names);
	buf_free(&r.wanted_names);
	return r.problem != NULL ? fault_set(fault, "%s", r.problem) : 0;
}
