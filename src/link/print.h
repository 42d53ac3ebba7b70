/*
 * Fingerprints: 96 bits of SHA-256 over a secret salt and a text. The salt is new in each process,
 * so no one can prepare two texts that share a print.
 */
#ifndef LINK_PRINT_H
#define LINK_PRINT_H

#include <stdint.h>

#include "base/span.h"

struct print {
	uint32_t words[3]; /* all 0 for a value that is not stated */
};

enum { PRINT_CACHE_BITS = 9, PRINT_CACHE_TEXT = 82 };

/* Records that belong together repeat their ids, so each thread remembers its recent prints. */
struct print_cache {
	struct cached_print {
		struct print print;
		uint8_t role, len;
		char text[PRINT_CACHE_TEXT];
	} recent[1 << PRINT_CACHE_BITS];
};

/* Call before any thread takes a print. */
void print_choose_salt(void);

/* Equal texts have equal prints only in one role, which is not 0. A zeroed cache is ready. */
struct print print_of(struct print_cache *cache, uint8_t role, struct span text);

static inline bool
print_stated(struct print print)
{
	return (print.words[0] | print.words[1] | print.words[2]) != 0;
}

#endif
