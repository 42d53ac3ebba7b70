/* Allocation that succeeds, or ends the process with a message and status 2. */
#ifndef BASE_MEMORY_H
#define BASE_MEMORY_H

#include <stddef.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

/*
 * In a struct, between members that every thread reads and those that one keeps writing. In one
 * cache line, each write would make every reader fetch the line again.
 */
#define CACHE_GAP char cache_gap[128]

void *xcalloc(size_t count, size_t size);
void *xrealloc(void *old, size_t count, size_t size);

/* A copy of len bytes, with a NUL after them. */
char *xstrndup(const char *bytes, size_t len);

/* Make room for need items in an array that has room for *room, doubling as it grows. */
void *xgrow(void *items, size_t *room, size_t need, size_t size);

#endif
