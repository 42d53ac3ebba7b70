#include "schema/exact.h"
#include "base/text.h"

#define EXPONENT_CAP INT64_C(1000000000000000000)

/* Ten times a limb, and a carry, still fit in an int64_t. */
#define LIMB INT64_C(100000000000000000)
enum { LIMB_DIGITS = 17, MAX_LIMBS = EXACT_MAX_DIVISOR_DIGITS / LIMB_DIGITS + 1 };

struct wide {
	int64_t limbs[MAX_LIMBS]; /* from the least */
	int64_t count;
};

static int64_t
read_exponent(const char *at, const char *end)
{
	bool down = *at == '-';
	int64_t exponent = 0;

	for (at += !ascii_digit(*at); at < end; at++)
		exponent =
		    exponent < EXPONENT_CAP / 10 ? exponent * 10 + (*at - '0') : EXPONENT_CAP;
	return down ? -exponent : exponent;
}

struct exact
exact_read(const struct json *number)
{
	const char *at = number->text, *end = at + number->len;
	struct exact read = {.sign = *at == '-' ? -1 : 1};
	bool fraction = false;
	int64_t seen = 0;

	for (at += read.sign < 0; at < end && *at != 'e' && *at != 'E'; at++) {
		if (*at == '.') {
			fraction = true;
		} else if (seen == 0 && *at == '0') {
			read.point -= fraction;
		} else {
			if (seen++ == 0)
				read.digits = at;
			if (*at != '0')
				read.count = seen;
			read.point += !fraction;
		}
	}
	if (at < end)
		read.point += read_exponent(at + 1, end);
	return seen > 0 ? read : (struct exact){.digits = ""};
}

/* Take the next digit. Past the last one they are all 0. */
static int
next_digit(struct exact *rest)
{
	if (rest->count == 0)
		return 0;
	rest->count--;
	rest->digits += *rest->digits == '.';
	return *rest->digits++ - '0';
}

int
exact_compare(struct exact a, struct exact b)
{
	if (a.sign != b.sign)
		return a.sign - b.sign;
	if (a.point != b.point)
		return a.point < b.point ? -a.sign : a.sign;
	while (a.count > 0 || b.count > 0) {
		int difference = next_digit(&a) - next_digit(&b);

		if (difference != 0)
			return difference * a.sign;
	}
	return 0;
}

static void
append_digit(struct wide *wide, int64_t carry)
{
	for (int64_t i = 0; i < wide->count; i++) {
		int64_t limb = wide->limbs[i] * 10 + carry;

		wide->limbs[i] = limb % LIMB;
		carry = limb / LIMB;
	}
}

/* Returns false, and changes nothing, where from is the smaller. */
static bool
subtract(struct wide *from, const struct wide *amount)
{
	struct wide left = *from;
	bool borrow = false;

	for (int64_t i = 0; i < left.count; i++) {
		left.limbs[i] -= amount->limbs[i] + borrow;
		borrow = left.limbs[i] < 0;
		left.limbs[i] += borrow ? LIMB : 0;
	}
	if (!borrow)
		*from = left;
	return !borrow;
}

bool
exact_is_multiple(struct exact value, struct exact divisor)
{
	/* As whole numbers, the value's digits are followed by this many zeros. */
	int64_t zeros = (value.point - value.count) - (divisor.point - divisor.count);
	struct wide modulus = {.count = divisor.count / LIMB_DIGITS + 1};
	const struct wide zero = modulus;
	struct wide remainder = zero;

	if (value.sign == 0 || zeros < 0)
		return value.sign == 0;
	/* Zeros bring only twos and fives, and a divisor holds under four of those a digit. */
	if (zeros > 4 * divisor.count)
		zeros = 4 * divisor.count;
	while (divisor.count > 0)
		append_digit(&modulus, next_digit(&divisor));
	for (int64_t left = value.count + zeros; left > 0; left--) {
		append_digit(&remainder, next_digit(&value));
		while (subtract(&remainder, &modulus))
			continue;
	}
	return memcmp(remainder.limbs, zero.limbs, sizeof zero.limbs) == 0;
}
