/*
 * The vector kernels, each beside a portable version that gives the same answer. The best that the
 * processor runs is chosen at start-up; AGENT_GATE_KERNELS=portable, sse2, avx2 or neon names
 * another.
 */
#ifndef JSON_SCAN_H
#define JSON_SCAN_H

#include <stdint.h>

#include "base/buf.h"

/*
 * Fill marks with a bit for each byte of text, set where a run of plain string ends: at a quote,
 * a backslash or a control character. JSON_PADDING zero bytes must follow text, so its end is
 * marked too. Returns whether all of text is ASCII.
 */
bool scan_marks(struct buf *marks, struct span text);

enum { SCAN_BLOCK = 64 };

/* A bit for each byte of a block, from the lowest. */
struct structure {
	uint64_t quotes, backslashes, newlines;
	uint64_t brackets; /* curly and square */
};

struct structure scan_structure(const char block[SCAN_BLOCK]);

/* How many bytes at the start of text are whole, valid UTF-8. */
size_t scan_utf8(struct span text);

size_t scan_newlines(struct span text);

static inline uint64_t
load_little_endian(const char *bytes)
{
	uint64_t word;

	memcpy(&word, bytes, sizeof word);
#if __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__
	word = __builtin_bswap64(word);
#endif
	return word;
}

/* Most spans are short, and a copy of a fixed size needs no call. Both sides must be padded. */
static inline char *
padded_copy(char *to, struct span text, size_t usual)
{
	if (text.len <= usual)
		memcpy(to, text.at, usual);
	else
		memcpy(to, text.at, text.len);
	return to + text.len;
}

/* The marks from this offset on, from the lowest bit: at least 56 of them, and then zeros. */
static inline uint64_t
marks_from(const char *marks, size_t offset)
{
	return load_little_endian(marks + offset / 8) >> (offset % 8);
}

/* The first marked offset from this one on. */
static inline size_t
next_mark(const char *marks, size_t offset)
{
	uint64_t bits;

	while ((bits = marks_from(marks, offset)) == 0)
		offset += 56;
	return offset + (unsigned)__builtin_ctzll(bits);
}

#endif
