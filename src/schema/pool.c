#include <stdlib.h>

#include "base/memory.h"
#include "schema/pool.h"

struct pooled {
	struct pooled *before;
	void (*release)(void *memory);
	max_align_t memory[];
};

void *
pool_alloc(struct pool *pool, size_t size, void (*release)(void *memory))
{
	struct pooled *block = xcalloc(1, sizeof *block + size);

	block->before = pool->last;
	block->release = release;
	pool->last = block;
	return block->memory;
}

struct span
pool_copy(struct pool *pool, struct span text)
{
	char *copy = pool_alloc(pool, text.len + 8, NULL);

	if (text.len > 0)
		memcpy(copy, text.at, text.len);
	return (struct span){copy, text.len};
}

void
pool_free(struct pool *pool)
{
	while (pool->last != NULL) {
		struct pooled *block = pool->last;

		pool->last = block->before;
		if (block->release != NULL)
			block->release(block->memory);
		free(block);
	}
}
