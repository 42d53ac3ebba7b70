/* Writing JSON, other than in canonical form. Numbers always keep their spelling. */
#ifndef JSON_WRITE_H
#define JSON_WRITE_H

#include "json/json.h"

/* Add any bytes as a JSON string, escaping only what must be. Bad UTF-8 becomes U+FFFD. */
void json_write_string(struct buf *out, struct span text);

/* The same in ASCII, with \uXXXX for all else, as Python's json module does by default. */
void json_write_ascii(struct buf *out, struct span text);

/* Add a value on one line with no white space, its members in the order that they came. */
void json_write_compact(struct buf *out, const struct json *value);

/* Add a member's "key": as it was spelled, for a caller that rebuilds an object. */
void json_write_key(struct buf *out, const struct json *member);

#endif
