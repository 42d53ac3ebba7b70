/* Saying what is wrong with a value, once it is known to be invalid. Private to this folder. */
#ifndef SCHEMA_EXPLAIN_H
#define SCHEMA_EXPLAIN_H

#include <stdlib.h>

#include "schema/rule.h"
#include "schema/schema.h"

/* Add the JSON pointer from root to a value inside it, long names cut short. */
void pointer_write(struct buf *out, const struct json *root, const struct json *value);

/* Only while explaining, and while there is room. Stumbles count a repeated miss each time. */
static inline bool
wants_misses(const struct checker *checker)
{
	return checker->explaining && checker->miss_count < SCHEMA_MAX_MISSES &&
	       checker->stumbles < (uint64_t)SCHEMA_MAX_MISSES * 8;
}

/* Each of these notes that a value failed, and returns whether to go on checking for more. */
bool miss(struct checker *checker, const struct json *value, const char *format, ...)
    __attribute__((cold, format(printf, 3, 4)));

/* "expected WHAT, found VALUE" */
bool miss_expected(struct checker *checker, const struct json *value, const char *format, ...)
    __attribute__((cold, format(printf, 3, 4)));

bool miss_type(struct checker *checker, const struct json *value, unsigned types);
bool miss_choice(struct checker *checker, const struct json *value, const struct choice *choice);
bool miss_bound(struct checker *checker, const struct json *value, const struct bound *bound);
bool miss_range(struct checker *checker, const struct json *value, struct range range, size_t count,
                const char *unit);

/* For each name in a list that the object lacks; because_of is the member that demands it. */
bool miss_members(struct checker *checker, const struct json *object, const struct json *names,
                  const struct json *because_of);

/*
 * Of branches that all failed, the one that the value was meant for. Where it was meant for none,
 * since each wants another type or constant in one place, this notes that miss and returns NULL.
 */
const struct rule *meant_branch(struct checker *checker, const struct link *branches,
                                const struct json *value);

/* Whether a value is of one of these types. */
static inline bool
has_type(unsigned types, const struct json *value)
{
	if (types & 1U << value->type)
		return true;
	return (types & TYPE_INTEGER) && value->type == JSON_NUMBER &&
	       ((value->flags & JSON_INTEGRAL) || exact_is_integer(exact_read(value)));
}

static inline __attribute__((always_inline)) bool
choice_allows(const struct choice *choice, const struct json *value, struct buf *scratch)
{
	if (value->type == JSON_STRING)
		return names_find(&choice->strings, exact_text(value, scratch)) != NULL;
	return bsearch(&(struct ranked){.value = value}, choice->sorted, choice->count,
	               sizeof *choice->sorted, ranked_compare) != NULL;
}

/* For printf's "%.*s". */
#define SPAN_ARGUMENTS(span) (int)(span).len, (span).at

#endif
