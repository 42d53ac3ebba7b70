/* One order over all JSON values, in which those that JSON Schema calls equal are equal. */
#ifndef SCHEMA_ORDER_H
#define SCHEMA_ORDER_H

#include "json/json.h"
#include "json/parse.h"

/* A value in an array that is sorted or searched. */
struct ranked {
	const struct json *value;
	size_t index;
};

/* Compare the values of two of those, for qsort and bsearch. */
int ranked_compare(const void *a, const void *b);

/* Whether two of the count elements are equal; if so, their indexes are put in twins. */
bool order_find_twins(const struct json *array, size_t count, size_t twins[2]);

struct span exact_unescaped(const struct json *string, struct buf *scratch);

/* As json_text, but padded as a key is, and unpaired surrogates stay apart from each other. */
static inline struct span
exact_text(const struct json *string, struct buf *scratch)
{
	if (string->flags & JSON_ESCAPED)
		return exact_unescaped(string, scratch);
	return (struct span){string->text + 1, string->len - 2};
}

#endif
