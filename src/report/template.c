#include <assert.h>
#include <stdio.h>

#include "report/template.h"
#include "verdict/markup.h"

#define PART_START "\n<!-- part "

/* Remove and return what stands before the mark, or all that is left; the mark goes too. */
static struct span
cut_through(struct span *rest, const char *mark)
{
	const char *found = strstr(rest->at, mark);
	size_t len = found != NULL ? (size_t)(found - rest->at) : rest->len;
	struct span head = span_cut(rest, len < rest->len ? len : rest->len);

	span_take(rest, mark);
	return head;
}

static struct span
find_part(const char *template, const char *name)
{
	char heading[64];

	(void)snprintf(heading, sizeof heading, PART_START "%s -->\n", name);
	const char *start = strstr(template, heading);
	assert(start != NULL);
	struct span rest = span_of(start + strlen(heading));
	return span_trim(cut_through(&rest, PART_START));
}

static const struct slot *
find_slot(const struct slot *slot, struct span name)
{
	while (slot->name != NULL && !span_is(name, slot->name))
		slot++;
	assert(slot->name != NULL);
	return slot;
}

static void
add_unindented(struct buf *out, struct span markup)
{
	while (markup.len > 0) {
		buf_span(out, span_cut_before(&markup, "\t"));
		span_cut_among(&markup, "\t");
	}
}

static void
add_count(struct buf *out, uint64_t count)
{
	uint64_t unit = 1;

	while (count / unit >= 1000)
		unit *= 1000;
	buf_number(out, count / unit);
	while ((unit /= 1000) > 0)
		buf_printf(out, ",%03u", (unsigned)(count / unit % 1000));
}

static void
add_value(struct buf *out, struct span tag, const struct slot *slots)
{
	const struct slot *slot = find_slot(slots, span_cut_before(&tag, "|"));

	if (slot->kind == SLOT_TEXT)
		markup_xml(out, slot->text);
	else if (slot->kind == SLOT_MARKUP)
		buf_span(out, slot->text);
	else
		add_count(out, slot->count);
	if (span_take(&tag, "|")) {
		struct span one = span_cut_before(&tag, "|");

		span_take(&tag, "|");
		buf_char(out, ' ');
		buf_span(out, slot->count == 1 ? one : tag);
	}
}

static void
skip_unless(struct span *rest, const struct slot *slot, bool filled)
{
	char end[64];

	if ((slot->text.len > 0 || slot->count > 0) == filled)
		return;
	(void)snprintf(end, sizeof end, "{{/%s}}", slot->name);
	cut_through(rest, end);
}

void
template_fill(struct buf *out, const char *template, const char *part, const struct slot *slots)
{
	for (struct span rest = find_part(template, part); rest.len > 0;) {
		add_unindented(out, cut_through(&rest, "{{"));
		struct span tag = cut_through(&rest, "}}");

		if (span_take(&tag, "?"))
			skip_unless(&rest, find_slot(slots, tag), true);
		else if (span_take(&tag, "!"))
			skip_unless(&rest, find_slot(slots, tag), false);
		else if (tag.len > 0 && *tag.at != '/')
			add_value(out, tag, slots);
	}
}
