#include "schema/ecma.h"
#include "schema/ecma_read.h"

enum { MAX_DEPTH = 200 };

/* What is known of a part of the pattern. */
struct part {
	bool repeatable, can_be_empty;
	uint64_t captures, skippable; /* its groups, and those that a match may pass by */
};

static struct part read_alternatives(struct reader *r);

static bool
read_number(struct reader *r, uint64_t *number)
{
	size_t before = r->rest.len;

	for (*number = 0; next_is(r, ASCII_DIGITS); span_cut(&r->rest, 1))
		if (*number <= UINT32_MAX)
			*number = *number * 10 + (uint64_t)(*r->rest.at - '0');
	return r->rest.len < before;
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
	r->out->rescans |= looks;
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
		ecma_read_class(r);
	} else if (take(r, ".")) {
		r->out->needs_utf = true;
		buf_string(r->pcre, "[^\\n\\r\\x{2028}\\x{2029}]");
	} else if (next_is(r, "*+?")) {
		refuse(r, "a quantifier has nothing to repeat");
	} else if (next_is(r, "]{}")) {
		refuse(r, "a ], { or } that stands for itself needs a backslash");
	} else {
		ecma_read_single(r);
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
	unsigned loops_before = r->loops;
	struct part part = read_atom(r);

	if (!part.repeatable || !next_is(r, "*+?{"))
		return part;
	const char *start = span_cut(&r->rest, 1).at;
	uint64_t least = *start == '+', most = *start == '?' ? 1 : UINT64_MAX;

	if (*start == '{')
		read_bounds(r, &least, &most);
	take(r, "?");
	buf_add(r->pcre, start, (size_t)(r->rest.at - start));

	r->out->rescans |= most > 1 && r->loops > loops_before;
	r->loops += most > least && most > 1;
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

		r->out->rescans |= r->depth == 0 && !next_is(r, "^");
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
