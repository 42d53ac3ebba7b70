/*
 * Fill in the parts of an HTML template. A part runs from a line "<!-- part NAME -->" to the next
 * such line, and the tabs that start its lines are dropped. Within it:
 *
 *	{{name}}		the slot's value: text is escaped, and a count has commas
 *	{{name|call|calls}}	a count, and the word that suits it
 *	{{?name}} ... {{/name}}	only where the slot is not empty, zero or false
 *	{{!name}} ... {{/name}}	only where it is
 *
 * Text may go into an element, or into an attribute in double quotes.
 */
#ifndef REPORT_TEMPLATE_H
#define REPORT_TEMPLATE_H

#include "base/buf.h"

struct slot {
	const char *name;
	enum { SLOT_TEXT, SLOT_COUNT, SLOT_MARKUP } kind;
	struct span text;
	uint64_t count;
};

#define TEXT(name, span) \
	{ \
		name, SLOT_TEXT, span, 0 \
	}
#define WORD(name, string) TEXT(name, span_of(string))
#define COUNT(name, number) \
	{ \
		name, SLOT_COUNT, {"", 0}, number \
	}
#define FLAG(name, truth) COUNT(name, (truth) ? 1 : 0)
/* Not escaped, so only for what template_fill wrote, or for a file of our own. */
#define MARKUP(name, span) \
	{ \
		name, SLOT_MARKUP, span, 0 \
	}

/* Add the named part. The slots end with one whose name is NULL. An unknown name aborts. */
void template_fill(struct buf *out, const char *template, const char *part,
                   const struct slot *slots);

#endif
