/* The JSON object that ends a stream of any bytes, found in constant memory and linear time. */
#ifndef AUDIT_TRAILER_H
#define AUDIT_TRAILER_H

#include "audit/sink.h"
#include "json/parse.h"

struct trailer {
	size_t limit;        /* an object of up to this many bytes is sure to be found */
	struct sink *before; /* gets all that comes before the object; NULL to drop it */

	struct buf held;
	struct json_parser parser;
};

/* Returns false once the sink has failed. */
bool trailer_add(struct trailer *trailer, struct span bytes);

/* The object that ends the bytes so far, white space aside, or NULL. It lasts until the next. */
const struct json *trailer_find(struct trailer *trailer);

/* Give the sink the bytes that were held back: those before the object, or all if there is none. */
void trailer_release(struct trailer *trailer);

void trailer_free(struct trailer *trailer);

#endif
