/*
 * Numbers for distinct keys of one size, from 1 in the order that they first come. A key is stored
 * once, in an array by its number, and costs about six bytes more; base/table.h takes twice that.
 */
#ifndef LINK_NUMBERING_H
#define LINK_NUMBERING_H

#include <stddef.h>
#include <stdint.h>

/* Zero it, and set words. */
struct numbering {
	size_t words; /* of 32 bits, in a key */
	uint32_t count;
	uint32_t *keys, *slots;
	size_t room, slot_count;
};

uint32_t number_of(struct numbering *numbering, const void *key);

static inline const void *
numbered_key(const struct numbering *numbering, uint32_t number)
{
	return numbering->keys + (number - 1) * numbering->words;
}

/* Free the memory. The count stays. */
void numbering_free(struct numbering *numbering);

#endif
