/* Memory that is freed all at once. A zeroed pool is ready. */
#ifndef SCHEMA_POOL_H
#define SCHEMA_POOL_H

#include "base/span.h"

struct pool {
	struct pooled *last;
};

/* Zeroed memory. Where release is not NULL, pool_free calls it on that memory first. */
void *pool_alloc(struct pool *pool, size_t size, void (*release)(void *memory));

/* A copy of text, followed by eight NULs. */
struct span pool_copy(struct pool *pool, struct span text);

void pool_free(struct pool *pool);

#endif
