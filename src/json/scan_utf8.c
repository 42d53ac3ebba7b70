/* The kernel that finds where valid UTF-8 ends. */
#include "base/text.h"
#include "json/kernels.h"

size_t
utf8_portable(struct span text)
{
	struct span rest = text;

	while (rest.len > 0) {
		size_t valid = text.len - rest.len;

		if (rest.len >= 8 && (load_little_endian(rest.at) & EACH_BYTE(0x80)) == 0)
			span_cut(&rest, 8);
		else if (utf8_next(&rest) == UTF8_INVALID)
			return valid;
	}
	return text.len;
}

#if defined(__x86_64__) || defined(NEON)
/*
 * Keiser and Lemire's method. Every fault shows in a pair of bytes, as a bit that is set in all
 * three of these tables: by the first byte's high half, its low half, and the second's high half.
 */
enum {
	SHORT = 1,       /* a lead byte, and no continuation */
	LONG = 2,        /* ASCII, then a continuation */
	OVERLONG_3 = 4,  /* E0 80..9F */
	LARGE = 8,       /* F4..FF 90..BF */
	SURROGATE = 16,  /* ED A0..BF */
	OVERLONG_2 = 32, /* C0 or C1 */
	BAD_4 = 64,      /* F0 80..8F, or F5..FF 80..8F */
	TWO_TAILS = 128, /* two continuations: right only in a character's third or fourth byte */
	ANY = SHORT | LONG | TWO_TAILS,
	TAIL = LONG | OVERLONG_2 | TWO_TAILS,
	PAST_F4 = ANY | LARGE | BAD_4,
};

/* clang-format off */
static const uint8_t utf8_faults[3][16] = {
	{LONG, LONG, LONG, LONG, LONG, LONG, LONG, LONG, TWO_TAILS, TWO_TAILS, TWO_TAILS, TWO_TAILS,
	 SHORT | OVERLONG_2, SHORT, SHORT | OVERLONG_3 | SURROGATE, SHORT | LARGE | BAD_4},
	{ANY | OVERLONG_2 | OVERLONG_3 | BAD_4, ANY | OVERLONG_2, ANY, ANY, ANY | LARGE, PAST_F4,
	 PAST_F4, PAST_F4, PAST_F4, PAST_F4, PAST_F4, PAST_F4, PAST_F4, PAST_F4 | SURROGATE,
	 PAST_F4, PAST_F4},
	{SHORT, SHORT, SHORT, SHORT, SHORT, SHORT, SHORT, SHORT, TAIL | OVERLONG_3 | BAD_4,
	 TAIL | OVERLONG_3 | LARGE, TAIL | SURROGATE | LARGE, TAIL | SURROGATE | LARGE,
	 SHORT, SHORT, SHORT, SHORT},
};
/* clang-format on */

/* The portable version finishes, from the start of the last character that was begun. */
static size_t
finish_from(struct span text, size_t sound)
{
	while (sound > 0 && (text.at[--sound] & 0xc0) == 0x80)
		continue;
	span_cut(&text, sound);
	return sound + utf8_portable(text);
}
#endif

#ifdef __x86_64__
AVX2 static __m256i
look_up(const uint8_t *table, __m256i bytes, int shift)
{
	return _mm256_shuffle_epi8(
	    _mm256_broadcastsi128_si256(_mm_loadu_si128((const void *)table)),
	    _mm256_srli_epi16(bytes, shift) & _mm256_set1_epi8(15));
}

AVX2 size_t
utf8_avx2(struct span text)
{
	__m256i before = _mm256_setzero_si256();
	size_t sound = 0;

	for (; sound + 32 <= text.len; sound += 32) {
		__m256i bytes = _mm256_loadu_si256((const void *)(text.at + sound));
		__m256i straddle = _mm256_permute2x128_si256(before, bytes, 0x21);
		__m256i back_1 = _mm256_alignr_epi8(bytes, straddle, 15);
		__m256i back_2 = _mm256_alignr_epi8(bytes, straddle, 14);
		__m256i back_3 = _mm256_alignr_epi8(bytes, straddle, 13);
		__m256i third_or_fourth = _mm256_subs_epu8(back_2, _mm256_set1_epi8(0xe0 - 0x80)) |
		                          _mm256_subs_epu8(back_3, _mm256_set1_epi8(0xf0 - 0x80));
		__m256i faults = look_up(utf8_faults[0], back_1, 4) &
		                 look_up(utf8_faults[1], back_1, 0) &
		                 look_up(utf8_faults[2], bytes, 4);

		faults ^= third_or_fourth & _mm256_set1_epi8((char)TWO_TAILS);
		if (!_mm256_testz_si256(faults, faults))
			break;
		before = bytes;
	}
	return finish_from(text, sound);
}
#endif

#ifdef NEON
size_t
utf8_neon(struct span text)
{
	uint8x16_t before = vdupq_n_u8(0);
	size_t sound = 0;

	for (; sound + 16 <= text.len; sound += 16) {
		uint8x16_t bytes = vld1q_u8((const uint8_t *)text.at + sound);
		uint8x16_t back_1 = vextq_u8(before, bytes, 15);
		uint8x16_t back_2 = vextq_u8(before, bytes, 14);
		uint8x16_t back_3 = vextq_u8(before, bytes, 13);
		uint8x16_t third_or_fourth = vqsubq_u8(back_2, vdupq_n_u8(0xe0 - 0x80)) |
		                             vqsubq_u8(back_3, vdupq_n_u8(0xf0 - 0x80));
		uint8x16_t faults = vqtbl1q_u8(vld1q_u8(utf8_faults[0]), back_1 >> 4) &
		                    vqtbl1q_u8(vld1q_u8(utf8_faults[1]), back_1 & 15) &
		                    vqtbl1q_u8(vld1q_u8(utf8_faults[2]), bytes >> 4);

		if (vmaxvq_u8(faults ^ (third_or_fourth & vdupq_n_u8(TWO_TAILS))) != 0)
			break;
		before = bytes;
	}
	return finish_from(text, sound);
}
#endif
