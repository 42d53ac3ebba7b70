/* The parts of a record that a jq program reads: less for libjq to build, and less to leak. */
#ifndef JSON_FIELDS_H
#define JSON_FIELDS_H

#include "json/path.h"

/* A list of members, each kept whole or, where it has parts, just in those. NULL keeps all. */
struct field {
	struct span name; /* owned */
	bool whole;
	struct field *parts, *next;
};

/* Add a path, which has a name and no []. */
void fields_add(struct field **fields, const struct json_path *path);

/* Add one member, to be kept whole. */
void fields_add_member(struct field **fields, struct span name);

/* Add value to out as JSON, with only these members. */
void fields_write(struct buf *out, const struct field *fields, const struct json *value);

void fields_free(struct field *fields);

#endif
