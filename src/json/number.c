#include <math.h>
#include <stdlib.h>

#include "base/text.h"
#include "json/number.h"
#include "json/scan.h"

#define E8 UINT64_C(100000000)
#define E11 (E8 * 1000)
#define E15 (E11 * 10000)
#define E16 (E8 * E8)
#define E18 (E16 * 100)
#define ASCII_ZEROS UINT64_C(0x3030303030303030)

/* Far past any double, and past what 256 MiB of digits can bring back into range. */
#define EXPONENT_CAP INT64_C(10000000000)

/* Whether the next eight bytes are all digits, and if so their value. */
static inline bool
eight_digits(const char *at, uint64_t *value)
{
	uint64_t word = load_little_endian(at) ^ ASCII_ZEROS;

	if (((word | (word + 0x7676767676767676U)) & 0x8080808080808080U) != 0)
		return false;
	word = (word * 10 + (word >> 8)) & 0x00ff00ff00ff00ffU;
	word = (word * 100 + (word >> 16)) & 0x0000ffff0000ffffU;
	*value = (word * 10000 + (word >> 32)) & 0xffffffffU;
	return true;
}

/* Read a run of digits into the number; each that does not fit raises the exponent. */
static inline const char *
read_digits(const char *at, struct number *number)
{
	struct decimal *value = &number->value;

	for (uint64_t eight; value->digits < E11 && eight_digits(at, &eight); at += 8)
		value->digits = value->digits * E8 + eight;
	for (; ascii_digit(*at); at++) {
		if (value->digits < E18) {
			value->digits = value->digits * 10 + (uint64_t)(*at - '0');
		} else {
			value->exponent++;
			number->truncated |= *at != '0';
		}
	}
	return at;
}

static inline struct decimal
without_zeros(struct decimal decimal)
{
	for (; decimal.digits % 10 == 0 && decimal.digits != 0; decimal.digits /= 10)
		decimal.exponent++;
	return decimal;
}

struct number
number_read(const struct json *number)
{
	struct number read = {.negative = *number->text == '-'};
	const char *at = read_digits(number->text + read.negative, &read);

	if (*at == '.') {
		const char *fraction = at + 1;

		at = read_digits(fraction, &read);
		read.value.exponent -= at - fraction;
	}
	if (*at == 'e' || *at == 'E') {
		bool down = at[1] == '-';
		int64_t exponent = 0;

		for (at += ascii_digit(at[1]) ? 1 : 2; ascii_digit(*at); at++)
			if (exponent < EXPONENT_CAP)
				exponent = exponent * 10 + (*at - '0');
		read.value.exponent += down ? -exponent : exponent;
	}
	read.value = read.value.digits != 0 ? without_zeros(read.value) : (struct decimal){0, 0};
	return read;
}

static double
magnitude(const struct json *number, struct number read)
{
	double nearest = 0;

	if (read.value.digits == 0 || (!read.truncated && decimal_to_double(read.value, &nearest)))
		return nearest;
	/* No filter calls setlocale, so the point is a point. */
	return strtod(number->text + read.negative, NULL);
}

double
json_double(const struct json *number)
{
	struct number read = number_read(number);
	double nearest = magnitude(number, read);

	return read.negative ? -nearest : nearest;
}

bool
json_integer(const struct json *value, int64_t *integer)
{
	if (json_type(value) != JSON_NUMBER)
		return false;
	struct number read = number_read(value);
	uint64_t whole = read.value.digits;

	if (read.truncated || read.value.exponent < 0)
		return false;
	for (int64_t i = 0; i < read.value.exponent; i++)
		if (__builtin_mul_overflow(whole, 10, &whole))
			return false;
	if (whole > (uint64_t)INT64_MAX + read.negative)
		return false;
	*integer = (int64_t)(read.negative ? 0 - whole : whole);
	return true;
}

/* Write value, which is below 10^8, as eight digits. */
static inline void
put_eight_digits(char *to, uint64_t value)
{
	uint64_t fours = value / 10000 | value % 10000 << 32;
	uint64_t hundreds = fours * 10486 >> 20 & 0x0000007f0000007fU;
	uint64_t twos = hundreds | (fours - hundreds * 100) << 16;
	uint64_t tens = twos * 103 >> 10 & 0x000f000f000f000fU;
	uint64_t word = (tens | (twos - tens * 10) << 8) + ASCII_ZEROS;

	word = load_little_endian((const char *)&word);
	memcpy(to, &word, sizeof word);
}

static char *
put_exponent(char *to, int exponent, int least_digits)
{
	int size = abs(exponent);

	*to++ = 'e';
	*to++ = exponent < 0 ? '-' : '+';
	if (size >= 100)
		*to++ = (char)('0' + size / 100);
	if (size >= 10 || least_digits == 2)
		*to++ = (char)('0' + size / 10 % 10);
	*to++ = (char)('0' + size % 10);
	return to;
}

/* Lay out at most 17 digits as ECMAScript's Number::toString does, or as Python's repr. */
static char *
put_decimal(char *to, struct decimal decimal, bool python)
{
	/* Zeros follow the digits, so that every copy below can be of a fixed size. */
	char field[17 + 2 * NUMBER_MAX_GROWTH];

	memset(field, '0', sizeof field);
	field[0] = (char)('0' + decimal.digits / E16);
	put_eight_digits(field + 1, decimal.digits / E8 % E8);
	put_eight_digits(field + 9, decimal.digits % E8);
	int count = 16 + (decimal.digits >= E16);
	while (count > 1 && field[17 - count] == '0')
		count--;
	const char *digits = field + 17 - count;
	int point = count + (int)decimal.exponent; /* how many digits come before the point */
	bool scientific = python ? point > 16 || point < -3 : point > 21 || point < -5;

	if (!scientific && point <= 0) {
		memcpy(to, "0.000000", 8); /* NOLINT(bugprone-not-null-terminated-result) */
		memcpy(to + 2 - point, digits, NUMBER_MAX_GROWTH);
		return to + 2 - point + count;
	}
	int whole = scientific ? 1 : point;
	memcpy(to, digits, NUMBER_MAX_GROWTH);
	to[whole] = '.';
	memcpy(to + whole + 1, digits + whole, NUMBER_MAX_GROWTH);
	if (scientific)
		return put_exponent(to + count + (count > 1), point - 1, python ? 2 : 1);
	return to + (count > whole ? count + 1 : python ? whole + 2 : whole);
}

enum canon_status
number_write(char **to, const struct json *number, const struct canon *canon)
{
	bool python = canon->dialect == DIALECT_PYTHON, integral = number->flags & JSON_INTEGRAL;

	if (python && integral) {
		struct span digits = json_spelling(number);

		if (span_is(digits, "-0"))
			span_cut(&digits, 1);
		*to = (char *)memcpy(*to, digits.at, digits.len) + digits.len;
		return CANON_OK;
	}
	struct number read = number_read(number);
	struct decimal shortest = read.value;

	/* A normal double tells any 15 digits apart, so those are the shortest already. */
	if (read.truncated || shortest.digits >= E15 || shortest.exponent < -307 ||
	    shortest.exponent > 292) {
		double nearest = magnitude(number, read);

		if (isinf(nearest))
			return CANON_OVERFLOW;
		shortest = nearest > 0 ? without_zeros(double_to_decimal(nearest))
		                       : (struct decimal){0, 0};
		if (integral && !canon->lossy &&
		    (read.truncated || shortest.digits != read.value.digits ||
		     shortest.exponent != read.value.exponent))
			return CANON_INEXACT;
	}
	**to = '-';
	*to += read.negative && (python || shortest.digits != 0);
	*to = put_decimal(*to, shortest, python);
	return CANON_OK;
}
