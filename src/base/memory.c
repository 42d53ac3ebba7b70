#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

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

/* Filling a very large array costs more in page faults than in work, unless its pages are huge. */
static void
prefer_huge_pages(char *memory, size_t bytes)
{
#ifdef MADV_HUGEPAGE
	if (bytes >= (size_t)4 << 20) {
		/* All of malloc's mapping, or the kernel splits it, and realloc must then copy. */
		size_t lead = (uintptr_t)memory % (size_t)sysconf(_SC_PAGESIZE);

		(void)madvise(memory - lead, lead + bytes + sizeof(size_t), MADV_HUGEPAGE);
	}
#else
	(void)memory, (void)bytes;
#endif
}

void *
xgrow(void *items, size_t *room, size_t need, size_t size)
{
	if (need <= *room)
		return items;
	*room = need > *room * 2 ? need : *room * 2;
	items = xrealloc(items, *room, size);
	prefer_huge_pages(items, *room * size);
	return items;
}
