/* What gate-canon and gate-hash share: how input is read, and which form is meant. */
#ifndef CMD_CANON_OPTIONS_H
#define CMD_CANON_OPTIONS_H

#include "stream/stream.h"
#include "json/canon.h"
#include "json/yaml.h"

struct canon_options {
	int dialect;
	bool lossy, yaml;
};

/* clang-format off */
#define OPTIONS_CANON(chosen) \
	{"dialect", DIALECT_NAMES, "RFC 8785 (the default), or gate-python's form", \
	 .choice = &(chosen).dialect}, \
	{"lossy", NULL, "round integers that a double cannot hold", .flag = &(chosen).lossy}, \
	{"yaml", NULL, "read YAML documents", .flag = &(chosen).yaml}
/* clang-format on */

/* Add the canonical form of value, which is part of the record, or fail at the place at fault.
 * An element of an array in parts brings its bracket or comma. */
static inline int
record_canon(struct buf *out, struct record *record, const struct json *value,
             const struct canon_options *chosen)
{
	struct canon canon = {.dialect = (enum dialect)chosen->dialect, .lossy = chosen->lossy};

	if (record->element != 0)
		buf_char(out, record->element & FIRST_ELEMENT ? '[' : ',');
	enum canon_status status = json_canon(out, value, &canon);
	if (record->element & LAST_ELEMENT)
		buf_char(out, ']');
	if (status == CANON_OK)
		return 0;
	record_locate(record, canon.refused);
	return canon_fault(record->fault, status, &canon);
}

static inline bool
ends_value(unsigned element)
{
	return element == 0 || (element & LAST_ELEMENT);
}

#endif
