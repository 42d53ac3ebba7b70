#include <stdlib.h>

#include "base/memory.h"
#include "base/text.h"
#include "json/scan.h"

#ifdef __x86_64__
#include <immintrin.h>
#define AVX2 __attribute__((target("avx2")))
#endif

#define EACH_BYTE(byte) (0x0101010101010101U * (byte))

/* The high bit of each byte of word that is below limit, which is at most 0x80. */
static inline uint64_t
bytes_below(uint64_t word, unsigned limit)
{
	return ~(((word & EACH_BYTE(0x7f)) + EACH_BYTE(0x80 - limit)) | word) & EACH_BYTE(0x80);
}

static inline uint64_t
bytes_equal(uint64_t word, unsigned char byte)
{
	return bytes_below(word ^ EACH_BYTE(byte), 1);
}

/* The eight high bits of a word that has no others, side by side. */
static inline uint64_t
gather(uint64_t high_bits)
{
	return (high_bits >> 7) * 0x0102040810204080U >> 56;
}

#ifdef __x86_64__
/* A bit for each byte of a block that is this one, once the bits of ignored are set in it. */
AVX2 static inline uint64_t
find_avx2(const char *block, char byte, char ignored)
{
	__m256i wanted = _mm256_set1_epi8(byte), set = _mm256_set1_epi8(ignored);
	__m256i low = _mm256_loadu_si256((const void *)block) | set;
	__m256i high = _mm256_loadu_si256((const void *)(block + 32)) | set;

	return (uint32_t)_mm256_movemask_epi8(_mm256_cmpeq_epi8(low, wanted)) |
	       (uint64_t)_mm256_movemask_epi8(_mm256_cmpeq_epi8(high, wanted)) << 32;
}
#endif

/* Marks. Each version takes whole blocks, and returns whether they are ASCII. */

static bool
marks_portable(char *marks, const char *text, size_t len)
{
	uint64_t seen = 0;

	for (size_t i = 0; i < len; i += 8) {
		uint64_t word = load_little_endian(text + i);

		marks[i / 8] = (char)gather(bytes_below(word, ' ') | bytes_equal(word, '"') |
		                            bytes_equal(word, '\\'));
		seen |= word;
	}
	return (seen & EACH_BYTE(0x80)) == 0;
}

#ifdef __x86_64__
static bool
marks_sse2(char *marks, const char *text, size_t len)
{
	__m128i seen = _mm_setzero_si128();

	for (size_t i = 0; i < len; i += 16) {
		__m128i bytes = _mm_loadu_si128((const void *)(text + i));
		__m128i control = _mm_cmpeq_epi8(_mm_min_epu8(bytes, _mm_set1_epi8(0x1f)), bytes);
		__m128i quote = _mm_cmpeq_epi8(bytes, _mm_set1_epi8('"'));
		__m128i backslash = _mm_cmpeq_epi8(bytes, _mm_set1_epi8('\\'));
		uint16_t bits = (uint16_t)_mm_movemask_epi8(control | quote | backslash);

		memcpy(marks + i / 8, &bits, sizeof bits);
		seen |= bytes;
	}
	return _mm_movemask_epi8(seen) == 0;
}

AVX2 static bool
marks_avx2(char *marks, const char *text, size_t len)
{
	__m256i seen = _mm256_setzero_si256();

#pragma GCC unroll 2
	for (size_t i = 0; i < len; i += 32) {
		__m256i bytes = _mm256_loadu_si256((const void *)(text + i));
		/* Flipping bit 1 moves the quote next to the controls, so one compare finds both.
		 */
		__m256i moved = bytes ^ _mm256_set1_epi8(2);
		__m256i low =
		    _mm256_cmpeq_epi8(_mm256_min_epu8(moved, _mm256_set1_epi8(' ')), moved);
		__m256i backslash = _mm256_cmpeq_epi8(bytes, _mm256_set1_epi8('\\'));
		int bits = _mm256_movemask_epi8(low | backslash);

		memcpy(marks + i / 8, &bits, sizeof bits);
		seen |= bytes;
	}
	return _mm256_movemask_epi8(seen) == 0;
}
#endif

/* Structure. A square bracket is a curly one less the bit 0x20. */

static struct structure
structure_portable(const char *block)
{
	struct structure found = {0};

	for (size_t i = 0; i < SCAN_BLOCK; i += 8) {
		uint64_t word = load_little_endian(block + i), curled = word | EACH_BYTE(0x20);

		found.quotes |= gather(bytes_equal(word, '"')) << i;
		found.backslashes |= gather(bytes_equal(word, '\\')) << i;
		found.newlines |= gather(bytes_equal(word, '\n')) << i;
		found.brackets |= gather(bytes_equal(curled, '{') | bytes_equal(curled, '}')) << i;
	}
	return found;
}

#ifdef __x86_64__
AVX2 static struct structure
structure_avx2(const char *block)
{
	return (struct structure){find_avx2(block, '"', 0), find_avx2(block, '\\', 0),
	                          find_avx2(block, '\n', 0),
	                          find_avx2(block, '{', 0x20) | find_avx2(block, '}', 0x20)};
}
#endif

/* UTF-8. */

static size_t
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

#ifdef __x86_64__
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

AVX2 static __m256i
look_up(const uint8_t *table, __m256i bytes, int shift)
{
	return _mm256_shuffle_epi8(
	    _mm256_broadcastsi128_si256(_mm_loadu_si128((const void *)table)),
	    _mm256_srli_epi16(bytes, shift) & _mm256_set1_epi8(15));
}

AVX2 static size_t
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
	/* The portable version finishes, from the start of the last character that was begun. */
	while (sound > 0 && (text.at[--sound] & 0xc0) == 0x80)
		continue;
	span_cut(&text, sound);
	return sound + utf8_portable(text);
}
#endif

/* Newlines. */

static size_t
newlines_portable(struct span text)
{
	size_t count = 0;

	for (const char *at; (at = memchr(text.at, '\n', text.len)) != NULL; count++)
		span_cut(&text, (size_t)(at + 1 - text.at));
	return count;
}

#ifdef __x86_64__
AVX2 static size_t
newlines_avx2(struct span text)
{
	size_t count = 0;

	while (text.len >= SCAN_BLOCK)
		count += (size_t)__builtin_popcountll(
		    find_avx2(span_cut(&text, SCAN_BLOCK).at, '\n', 0));
	return count + newlines_portable(text);
}
#endif

/* From the plainest to the best. */
static const struct kernels {
	const char *name;
	bool (*marks)(char *marks, const char *text, size_t len);
	struct structure (*structure)(const char *block);
	size_t (*utf8)(struct span text);
	size_t (*newlines)(struct span text);
} all_kernels[] = {
    {"portable", marks_portable, structure_portable, utf8_portable, newlines_portable},
#ifdef __x86_64__
    {"sse2", marks_sse2, structure_portable, utf8_portable, newlines_portable},
    {"avx2", marks_avx2, structure_avx2, utf8_avx2, newlines_avx2},
#endif
};

static const struct kernels *kernels;

__attribute__((constructor)) static void
choose_kernels(void)
{
	const char *wanted = getenv("AGENT_GATE_KERNELS");
	size_t usable = COUNT_OF(all_kernels);

#ifdef __x86_64__
	__builtin_cpu_init();
	if (!__builtin_cpu_supports("avx2"))
		usable--;
#endif
	kernels = &all_kernels[usable - 1];
	for (size_t i = 0; wanted != NULL && i < usable; i++)
		if (strcmp(wanted, all_kernels[i].name) == 0)
			kernels = &all_kernels[i];
}

bool
scan_marks(struct buf *marks, struct span text)
{
	size_t len = (text.len / SCAN_BLOCK + 1) * SCAN_BLOCK;

	marks->len = 0;
	memset(buf_reserve(marks, len / 8 + 8) + len / 8, 0, 8);
	return kernels->marks(marks->at, text.at, len);
}

struct structure
scan_structure(const char block[SCAN_BLOCK])
{
	return kernels->structure(block);
}

size_t
scan_utf8(struct span text)
{
	return kernels->utf8(text);
}

size_t
scan_newlines(struct span text)
{
	return kernels->newlines(text);
}
