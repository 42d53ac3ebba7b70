/* Exact arithmetic on JSON numbers of any length, done on their digits where they lie. */
#ifndef SCHEMA_EXACT_H
#define SCHEMA_EXACT_H

#include "json/json.h"

enum { EXACT_MAX_DIVISOR_DIGITS = 100 };

/* sign * 0.DIGITS * 10^point. An exponent past 10^18 counts as 10^18. */
struct exact {
	const char *digits; /* from the first that is not 0; a '.' may lie among them */
	int64_t count;      /* up to the last that is not 0 */
	int64_t point;
	int sign;
};

struct exact exact_read(const struct json *number);
int exact_compare(struct exact a, struct exact b);

/* The divisor is positive, and has at most EXACT_MAX_DIVISOR_DIGITS. */
bool exact_is_multiple(struct exact value, struct exact divisor);

static inline bool
exact_is_integer(struct exact value)
{
	return value.point >= value.count;
}

#endif
