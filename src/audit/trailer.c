#include "audit/trailer.h"

static bool
pass_on(struct trailer *trailer, size_t len)
{
	return trailer->before == NULL ||
	       sink_write(trailer->before, (struct span){trailer->held.at, len});
}

bool
trailer_add(struct trailer *trailer, struct span bytes)
{
	struct buf *held = &trailer->held;

	buf_span(held, bytes);
	if (held->len < 2 * trailer->limit)
		return true;
	size_t excess = held->len - trailer->limit;
	bool written = pass_on(trailer, excess);
	memmove(held->at, held->at + excess, trailer->limit);
	held->len = trailer->limit;
	return written;
}

static bool
is_escaped(struct span text, size_t at)
{
	size_t backslashes = 0;

	while (backslashes < at && text.at[at - backslashes - 1] == '\\')
		backslashes++;
	return backslashes % 2 == 1;
}

/*
 * From the brace that matches the last one to the end, or an empty span. Only this can be the
 * object; whether it is one is for the reader to say.
 */
static struct span
last_braces(struct span text)
{
	bool in_string = false;
	size_t depth = 0;

	for (size_t at = text.len; at-- > 0;) {
		char c = text.at[at];

		if (depth == 0 && c != '}' && c != ' ' && c != '\t' && c != '\r' && c != '\n')
			break;
		if (c == '"' && !is_escaped(text, at))
			in_string = !in_string;
		else if (c == '}' && !in_string)
			depth++;
		else if (c == '{' && !in_string && --depth == 0)
			return (struct span){text.at + at, text.len - at};
	}
	return SPAN("");
}

const struct json *
trailer_find(struct trailer *trailer)
{
	struct fault unused = {0};

	return json_parse(&trailer->parser, last_braces(buf_view(&trailer->held)), &unused);
}

void
trailer_release(struct trailer *trailer)
{
	size_t object =
	    trailer_find(trailer) != NULL ? last_braces(buf_view(&trailer->held)).len : 0;

	pass_on(trailer, trailer->held.len - object);
}

void
trailer_free(struct trailer *trailer)
{
	buf_free(&trailer->held);
	json_parser_free(&trailer->parser);
}
