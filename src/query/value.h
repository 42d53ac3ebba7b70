/* Between our values and libjq's. A jv that is returned is the caller's to free. */
#ifndef QUERY_VALUE_H
#define QUERY_VALUE_H

#include <jv.h>

#include "json/json.h"

/* Every number becomes a double, whichever libjq this is. An absent value becomes null. */
jv value_from_json(const struct json *json);

/* A string that is likely to be wanted again. */
jv value_key(struct span text);

/* These two borrow the value. The text is empty for anything but a string. */
enum json_type value_type(jv value);
struct span value_text(jv value);

/* Add the start of a value's JSON text, and free the value. */
void value_excerpt(struct buf *out, jv value);

#endif
