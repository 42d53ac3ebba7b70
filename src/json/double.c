#include <pthread.h>
#include <stdatomic.h>
#include <string.h>

#include "json/double.h"

enum {
	FRACTION_BITS = 52,
	EXPONENT_BIAS = 1075, /* of a significand read as an integer */
	LEAST_POWER = -343,
	MOST_POWER = 324,
	MOST_EXACT_POWER = 55, /* 5^55 is the last to fit in 128 bits */
	LIMBS = 32,            /* of 32 bits: room for 128 bits of 2^1023 / 5^343 */
};

#define HIDDEN_BIT ((uint64_t)1 << FRACTION_BITS)

struct wide {
	uint64_t high, low;
};

static inline struct wide
multiply(uint64_t a, uint64_t b)
{
#ifdef __SIZEOF_INT128__
	__extension__ unsigned __int128 product = (unsigned __int128)a * b;

	return (struct wide){(uint64_t)(product >> 64), (uint64_t)product};
#else
	uint64_t a0 = (uint32_t)a, a1 = a >> 32, b0 = (uint32_t)b, b1 = b >> 32;
	uint64_t middle = a1 * b0 + (a0 * b0 >> 32), other = a0 * b1 + (uint32_t)middle;

	return (struct wide){a1 * b1 + (middle >> 32) + (other >> 32), a * b};
#endif
}

/* The top 128 of the product's 192 bits. */
static inline struct wide
multiply_wide(struct wide a, uint64_t b)
{
	struct wide product = multiply(a.high, b);
	uint64_t carried = multiply(a.low, b).high;

	product.low += carried;
	product.high += product.low < carried;
	return product;
}

/* The leading 128 bits of each power of ten, rounded down. They are those of the power of five. */
static struct wide powers[MOST_POWER - LEAST_POWER + 1];
static atomic_bool powers_ready;

static struct wide
leading_bits(const uint32_t *limbs)
{
	int top = LIMBS - 1;
	uint64_t words[4];

	while (limbs[top] == 0)
		top--;
	int shift = __builtin_clz(limbs[top]);
	for (int i = 0; i < 4; i++)
		words[i] = ((uint64_t)limbs[top - i] << 32 | limbs[top - i - 1]) << shift >> 32;
	return (struct wide){words[0] << 32 | words[1], words[2] << 32 | words[3]};
}

static void
compute_powers(void)
{
	uint32_t rising[LIMBS] = {[4] = 1}, falling[LIMBS] = {[LIMBS - 1] = 1U << 31};

	for (int power = 0; power <= MOST_POWER; power++) {
		uint64_t carry = 0;

		powers[power - LEAST_POWER] = leading_bits(rising);
		for (int i = 0; i < LIMBS; i++, carry >>= 32)
			rising[i] = (uint32_t)(carry += (uint64_t)rising[i] * 5);
	}
	for (int power = -1; power >= LEAST_POWER; power--) {
		uint64_t rest = 0;

		for (int i = LIMBS - 1; i >= 0; i--, rest %= 5)
			falling[i] = (uint32_t)((rest = rest << 32 | falling[i]) / 5);
		powers[power - LEAST_POWER] = leading_bits(falling);
	}
	powers_ready = true;
}

static inline struct wide
power_of_ten(int power)
{
	static pthread_once_t once = PTHREAD_ONCE_INIT;

	if (!powers_ready)
		pthread_once(&once, compute_powers);
	return powers[power - LEAST_POWER];
}

/* floor(log2(10^power)) */
static inline int
binary_exponent(int power)
{
	return power * 1741647 >> 19;
}

bool
decimal_to_double(struct decimal decimal, double *nearest)
{
	if (decimal.exponent < LEAST_POWER || decimal.exponent > MOST_POWER)
		return false;
	int power = (int)decimal.exponent, zeros = __builtin_clzll(decimal.digits);
	struct wide product = multiply_wide(power_of_ten(power), decimal.digits << zeros);
	int spare = 10 + (int)(product.high >> 63); /* bits of high below the significand */
	uint64_t half = (uint64_t)1 << (spare - 1), rest = product.high & (2 * half - 1);

	/* The product falls short of the truth by less than 2 in its low word. */
	if ((rest == half && product.low == 0) ||
	    (rest == half - 1 && product.low >= UINT64_MAX - 1))
		return false;
	int biased = binary_exponent(power) + 1 + spare - zeros + EXPONENT_BIAS;
	if (biased < 1 || biased > 2045)
		return false;
	/* Where rounding up overflows the fraction, the carry rightly goes into the exponent. */
	uint64_t bits =
	    ((uint64_t)(biased - 1) << FRACTION_BITS) + (product.high >> spare) + (rest >= half);
	memcpy(nearest, &bits, sizeof bits);
	return true;
}

/* The product's top 64 bits, made odd where they are not exact. */
static inline uint64_t
scale(struct wide power, uint64_t value)
{
	struct wide product = multiply_wide(power, value);

	return product.high | (product.low > 1);
}

struct decimal
double_to_decimal(double value)
{
	uint64_t bits;

	memcpy(&bits, &value, sizeof bits);
	int biased = (int)(bits >> FRACTION_BITS);
	uint64_t fraction = bits & (HIDDEN_BIT - 1);
	uint64_t significand = biased > 0 ? HIDDEN_BIT | fraction : fraction;
	int exponent = (biased > 0 ? biased : 1) - EXPONENT_BIAS;

	/* Just above a power of two, the double below is half as far away as the one above. */
	bool lopsided = fraction == 0 && biased > 1;
	/* The largest power of ten that is no wider than the interval that reads back as value. */
	int power = (exponent * 1262611 - (lopsided ? 524031 : 0)) >> 22;
	int shift = exponent + binary_exponent(-power) + 1;
	struct wide inverse = power_of_ten(-power);

	inverse.low += power > 0 || -power > MOST_EXACT_POWER;

	/* The value and its interval's ends, in quarters of that power. Odd ones exclude theirs. */
	uint64_t quarters = significand * 4, odd = significand & 1;
	uint64_t middle = scale(inverse, quarters << shift);
	uint64_t least = scale(inverse, (quarters - 2 + lopsided) << shift) + odd;
	uint64_t most = scale(inverse, (quarters + 2) << shift) - odd;

	/* Of the two neighbours, the one that is inside, or else the nearer. */
	uint64_t below = middle / 4, tens = below / 10 * 10;
	bool down = least <= below * 4, up = below * 4 + 4 <= most;
	uint64_t nearest = below + (up & (!down | (middle + (below & 1) > below * 4 + 2)));

	/* But the interval holds at most one multiple of ten, which is then the shortest. */
	down = least <= tens * 4;
	up = tens * 4 + 40 <= most;
	uint64_t shorter = (below >= 10) & (down != up), mask = 0 - shorter;
	return (struct decimal){((below / 10 + up) & mask) | (nearest & ~mask),
	                        power + (int)shorter};
}
