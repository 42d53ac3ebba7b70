/*
 * The formats of JSON Schema 2020-12, all nineteen. Link with $(PCRE2_LIBS).
 * idn-hostname and idn-email are checked for their shape alone: IDNA's rules on which characters
 * beyond ASCII a label may hold need a Unicode database.
 */
#ifndef SCHEMA_FORMAT_H
#define SCHEMA_FORMAT_H

#include "base/span.h"

struct format {
	const char *name;
	bool (*holds)(struct span text); /* valid UTF-8, its JSON escapes undone; in any thread */
	const char *expects;             /* follows "expected ": "a date such as 2026-01-31" */
};

/* NULL for an unknown name. */
const struct format *format_find(struct span name);

#endif
