/* Between decimal and binary floating point: exact in both directions, for every double. */
#ifndef JSON_DOUBLE_H
#define JSON_DOUBLE_H

#include <stdbool.h>
#include <stdint.h>

/* digits * 10^exponent, with no sign. */
struct decimal {
	uint64_t digits;
	int64_t exponent;
};

/*
 * The nearest double, by Eisel and Lemire's method. Returns false where that cannot tell: next to
 * a tie, and outside the normal range. The digits are not 0.
 */
bool decimal_to_double(struct decimal decimal, double *nearest);

/*
 * The decimal with the fewest digits that reads back as this finite, positive double, and of those
 * the closest, by Giulietti's Schubfach method. Its digits may end in zeros.
 */
struct decimal double_to_decimal(double value);

#endif
