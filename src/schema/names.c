#include "schema/names.h"

static struct name *
place(struct names *names, struct name name)
{
	uint32_t i = name.hash;

	while (names->slots[i & names->mask].key.at != NULL)
		i++;
	names->count++;
	names->slots[i & names->mask] = name;
	return &names->slots[i & names->mask];
}

static void
grow(struct names *names, struct pool *pool)
{
	struct names old = *names;

	*names = (struct names){.mask = old.mask * 2 + 1 < 3 ? 3 : old.mask * 2 + 1};
	names->slots = pool_alloc(pool, ((size_t)names->mask + 1) * sizeof *names->slots, NULL);
	for (uint32_t i = 0; old.count > 0 && i <= old.mask; i++)
		if (old.slots[i].key.at != NULL)
			place(names, old.slots[i]);
}

struct name *
names_add(struct names *names, struct pool *pool, struct span key)
{
	struct name *found = names_find(names, key);

	if (found != NULL)
		return found;
	if (names->count >= names->mask / 2)
		grow(names, pool);
	return place(names, (struct name){.key = pool_copy(pool, key), .hash = name_hash(key)});
}

void *
names_get(const struct names *names, struct span key)
{
	const struct name *found = names_find(names, key);

	return found != NULL ? found->value : NULL;
}
