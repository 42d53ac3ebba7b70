#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include "base/diag.h"
#include "base/memory.h"

static void *
checked(void *memory)
{
	if (memory == NULL)
		die("out of memory");
	return memory;
}

void *
xcalloc(size_t count, size_t size)
{
	return checked(calloc(count > 0 ? count : 1, size > 0 ? size : 1));
}

void *
xrealloc(void *old, size_t count, size_t size)
{
	size_t total;

	if (__builtin_mul_overflow(count, size, &total))
		return checked(NULL);
	return checked(realloc(old, total > 0 ? total : 1));
}

char *
xstrndup(const char *bytes, size_t len)
{
	char *copy = xcalloc(len + 1, 1);

	return len > 0 ? memcpy(copy, bytes, len) : copy;
}

void *
xgrow(void *items, size_t *room, size_t need, size_t size)
{
	if (need <= *room)
		return items;
	*room = need > *room * 2 ? need : *room * 2;
	return xrealloc(items, *room, size);
}
