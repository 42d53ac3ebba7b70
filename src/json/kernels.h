/* What stands behind scan.h, for its own files and for the test that compares the versions. */
#ifndef JSON_KERNELS_H
#define JSON_KERNELS_H

#include "json/scan.h"

#if defined(__x86_64__)
#include <immintrin.h>
#define AVX2 __attribute__((target("avx2")))
#elif defined(__AARCH64EL__) && defined(__ARM_NEON)
#include <arm_neon.h>
#define NEON
#endif

#define EACH_BYTE(byte) (0x0101010101010101U * (byte))

struct kernels {
	const char *name;
	bool (*marks)(char *marks, const char *text, size_t len); /* len is of whole blocks */
	struct structure (*structure)(const char *block);
	size_t (*utf8)(struct span text);
	size_t (*newlines)(struct span text);
};

/* The sets that this processor runs, from the portable one to the best. */
const struct kernels *usable_kernels(size_t *count);

size_t utf8_portable(struct span text);
#ifdef __x86_64__
AVX2 size_t utf8_avx2(struct span text);
#endif
#ifdef NEON
size_t utf8_neon(struct span text);
#endif

#endif
