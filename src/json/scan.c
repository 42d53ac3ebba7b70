#include <stdlib.h>

#include "base/memory.h"
#include "json/kernels.h"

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

#ifdef NEON
/* A block, dealt out: lane i of the four vectors holds bytes 4i to 4i + 3. */
static inline uint8x16x4_t
load_neon(const char *block)
{
	return vld4q_u8((const uint8_t *)block);
}

/* A bit for each byte of a dealt block whose bytes are all ones or all zeros. */
static inline uint64_t
gather_neon(uint8x16x4_t found)
{
	uint8x16_t four = vsriq_n_u8(vsriq_n_u8(found.val[3], found.val[2], 1),
	                             vsriq_n_u8(found.val[1], found.val[0], 1), 2);
	uint16x8_t twice = vreinterpretq_u16_u8(vsriq_n_u8(four, four, 4));

	return vget_lane_u64(vreinterpret_u64_u8(vshrn_n_u16(twice, 4)), 0);
}

/* As find_avx2. */
static inline uint64_t
find_neon(uint8x16x4_t block, uint8_t byte, uint8_t ignored)
{
#pragma GCC unroll 4
	for (size_t i = 0; i < 4; i++)
		block.val[i] = vceqq_u8(block.val[i] | ignored, vdupq_n_u8(byte));
	return gather_neon(block);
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
		/* Flipping bit 1 puts the quote by the controls, so one compare finds both. */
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

#ifdef NEON
static bool
marks_neon(char *marks, const char *text, size_t len)
{
	uint8x16_t seen = vdupq_n_u8(0);

	for (size_t at = 0; at < len; at += SCAN_BLOCK) {
		uint8x16x4_t block = load_neon(text + at);

#pragma GCC unroll 4
		for (size_t i = 0; i < 4; i++) {
			uint8x16_t bytes = block.val[i];

			seen |= bytes;
			/* Bit 1 is flipped as in marks_avx2. */
			block.val[i] = vcleq_u8(bytes ^ 2, vdupq_n_u8(' ')) |
			               vceqq_u8(bytes, vdupq_n_u8('\\'));
		}
		uint64_t bits = gather_neon(block);
		memcpy(marks + at / 8, &bits, sizeof bits);
	}
	return vmaxvq_u8(seen) < 0x80;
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

#ifdef NEON
static struct structure
structure_neon(const char *text)
{
	uint8x16x4_t block = load_neon(text);

	return (struct structure){find_neon(block, '"', 0), find_neon(block, '\\', 0),
	                          find_neon(block, '\n', 0),
	                          find_neon(block, '{', 0x20) | find_neon(block, '}', 0x20)};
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

#ifdef NEON
static size_t
newlines_neon(struct span text)
{
	size_t count = 0;

	while (text.len >= SCAN_BLOCK)
		count += (size_t)__builtin_popcountll(
		    find_neon(load_neon(span_cut(&text, SCAN_BLOCK).at), '\n', 0));
	return count + newlines_portable(text);
}
#endif

static const struct kernels all_kernels[] = {
    {"portable", marks_portable, structure_portable, utf8_portable, newlines_portable},
#ifdef __x86_64__
    {"sse2", marks_sse2, structure_portable, utf8_portable, newlines_portable},
    {"avx2", marks_avx2, structure_avx2, utf8_avx2, newlines_avx2},
#endif
#ifdef NEON
    {"neon", marks_neon, structure_neon, utf8_neon, newlines_neon},
#endif
};

const struct kernels *
usable_kernels(size_t *count)
{
	*count = COUNT_OF(all_kernels);
#ifdef __x86_64__
	__builtin_cpu_init();
	if (!__builtin_cpu_supports("avx2"))
		--*count;
#endif
	return all_kernels;
}

static const struct kernels *kernels;

__attribute__((constructor)) static void
choose_kernels(void)
{
	const char *wanted = getenv("AGENT_GATE_KERNELS");
	size_t usable;
	const struct kernels *sets = usable_kernels(&usable);

	kernels = &sets[usable - 1];
	for (size_t i = 0; wanted != NULL && i < usable; i++)
		if (strcmp(wanted, sets[i].name) == 0)
			kernels = &sets[i];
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
