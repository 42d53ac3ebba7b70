#include <math.h>
#include <stdlib.h>

#include "base/text.h"
#include "json/number.h"

struct number {
	struct decimal value; /* its first 19 significant digits, less the zeros that end them */
	bool negative;
	bool truncated; /* there are more digits, and not all are 0 */
};

/* Far past any double, and past what 256 MiB of digits can bring back into range. */
#define EXPONENT_CAP INT64_C(10000000000)

#define TIMES_TEN_TO_FOUR(n) (n), (n)*10, (n)*100, (n)*1000

static const uint64_t ten_to[] = {
    TIMES_TEN_TO_FOUR(UINT64_C(1)),
    TIMES_TEN_TO_FOUR(UINT64_C(10000)),
    TIMES_TEN_TO_FOUR(UINT64_C(100000000)),
    TIMES_TEN_TO_FOUR(UINT64_C(1000000000000)),
    TIMES_TEN_TO_FOUR(UINT64_C(10000000000000000)),
};

/* The value of the first count digits at this place, up to eight. */
static inline uint64_t
digits_value(const char *at, int count)
{
	int half_shift = 32 - 4 * count;
	uint64_t word = (load_little_endian(at) ^ ASCII_ZEROS) << half_shift << half_shift;

	word = (word * 10 + (word >> 8)) & 0x00ff00ff00ff00ffU;
	word = (word * 100 + (word >> 16)) & 0x0000ffff0000ffffU;
	return (word * 10000 + (word >> 32)) & 0xffffffffU;
}

/*
 * Read a run of digits into the number; each that does not fit raises the exponent. Lengths vary
 * from one number to the next, so here and below arithmetic stands in for branches where it can.
 */
static inline const char *
read_digits(const char *at, struct number *number)
{
	struct decimal *value = &number->value;

	for (; non_digits(at) == 0 && value->digits < ten_to[11]; at += 8)
		value->digits = value->digits * ten_to[8] + digits_value(at, 8);
	int count = non_digits(at) != 0 ? __builtin_ctzll(non_digits(at)) / 8 : 8;
	if (value->digits < ten_to[19 - count]) {
		value->digits = value->digits * ten_to[count] + digits_value(at, count);
		return at + count;
	}
	for (; ascii_digit(*at); at++) {
		if (value->digits < ten_to[18]) {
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

static inline __attribute__((always_inline)) struct number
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

static inline double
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

static inline int
count_digits(uint64_t value)
{
	int at_least = (64 - __builtin_clzll(value | 1)) * 1233 >> 12;

	return at_least + ((value | 1) >= ten_to[at_least]);
}

/* Lay out at most 17 digits as ECMAScript's Number::toString does, or as Python's repr. */
static inline char *
put_decimal(char *to, struct decimal decimal, bool python)
{
	/* Zeros lie on both sides of the digits, so that every copy below has a fixed size. */
	char field[3 * NUMBER_MAX_GROWTH], *end = field + NUMBER_MAX_GROWTH;
	int count = count_digits(decimal.digits);
	int point = count + (int)decimal.exponent; /* how many digits come before the point */
	bool scientific = python ? point > 16 || point < -3 : point > 21 || point < -5;

	memset(field, '0', sizeof field);
	end[-17] = (char)('0' + decimal.digits / ten_to[16]);
	put_eight_digits(end - 16, decimal.digits / ten_to[8] % ten_to[8]);
	put_eight_digits(end - 8, decimal.digits % ten_to[8]);

	int whole = scientific || point < 1 ? 1 : point;
	count += scientific ? 0 : whole - point;
	memcpy(to, end - count, NUMBER_MAX_GROWTH);
	to[whole] = '.';
	memcpy(to + whole + 1, end - count + whole, NUMBER_MAX_GROWTH);
	if (scientific)
		return put_exponent(to + count + (count > 1), point - 1, python ? 2 : 1);
	return to + (count > whole ? count + 1 : python ? whole + 2 : whole);
}

static enum canon_status
keep_spelling(char **to, struct span spelling)
{
	*to = padded_copy(*to, spelling, JSON_PADDING / 2);
	return CANON_OK;
}

/* A fraction less the zeros that end it. Where none is left, only Python keeps the point. */
static inline struct span
without_spare_zeros(struct span spelling, bool python)
{
	while (spelling.at[spelling.len - 1] == '0')
		spelling.len--;
	if (spelling.at[spelling.len - 1] == '.')
		spelling.len = python ? spelling.len + 1 : spelling.len - 1;
	return spelling;
}

enum canon_status
number_write(char **to, const struct json *number, const struct canon *canon)
{
	bool python = canon->dialect == DIALECT_PYTHON, integral = number->flags & JSON_INTEGRAL;
	bool plain = number->flags & JSON_PLAIN_FRACTION;
	struct span spelling = json_spelling(number);

	if (python && integral) {
		span_cut(&spelling, span_is(spelling, "-0"));
		return keep_spelling(to, spelling);
	}
	if (plain && spelling.len <= 16 && memcmp(spelling.at, "-0.0", 4) != 0)
		return keep_spelling(to, without_spare_zeros(spelling, python));
	struct number read = number_read(number);
	struct decimal shortest = read.value;
	bool same = true;

	/* Up to 15 digits are the shortest already, in the range of normal doubles. */
	if (read.truncated || shortest.digits >= ten_to[15] || shortest.exponent < -307 ||
	    shortest.exponent > 292) {
		double nearest = magnitude(number, read);

		if (isinf(nearest))
			return CANON_OVERFLOW;
		shortest = nearest > 0 ? without_zeros(double_to_decimal(nearest))
		                       : (struct decimal){0, 0};
		same = !read.truncated && shortest.digits == read.value.digits &&
		       shortest.exponent == read.value.exponent;
	}
	if (same && plain && spelling.at[spelling.len - 1] != '0')
		return keep_spelling(to, spelling);
	if (!same && integral && !canon->lossy)
		return CANON_INEXACT;
	**to = '-';
	*to += read.negative & (python | (shortest.digits != 0));
	*to = put_decimal(*to, shortest, python);
	return CANON_OK;
}
