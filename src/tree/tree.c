#include "tree/tree.h"

enum { LEAF_MARK = 0, NODE_MARK = 1 };

static struct digest
hash_leaf(const struct digest *event_hash)
{
	char data[1 + DIGEST_TEXT_LEN] = {LEAF_MARK};

	digest_spell(data + 1, event_hash);
	return digest_of((struct span){data, sizeof data});
}

static struct digest
hash_node(const struct digest *left, const struct digest *right)
{
	char data[1 + 2 * DIGEST_BYTES] = {NODE_MARK};

	memcpy(data + 1, left->bytes, DIGEST_BYTES);
	memcpy(data + 1 + DIGEST_BYTES, right->bytes, DIGEST_BYTES);
	return digest_of((struct span){data, sizeof data});
}

/* Hash the peak of this level with all that lies to its right, and extend a path through them. */
static struct digest
join_peak(const struct tree *tree, unsigned level, const struct digest *right,
          struct tree_path *path)
{
	const struct digest *peak = &tree->peaks[level];
	uint64_t after_peak = tree->size >> level;

	if (path != NULL && path->index >> level >= after_peak - 1)
		path->siblings[path->count++] = path->index >> level < after_peak ? *right : *peak;
	return hash_node(peak, right);
}

static bool
has_peak(const struct tree *tree, unsigned level)
{
	return (tree->size >> level & 1) != 0;
}

void
tree_add(struct tree *tree, const struct digest *event_hash)
{
	struct digest hash = hash_leaf(event_hash);
	unsigned level = 0;

	for (; has_peak(tree, level); level++)
		hash = join_peak(tree, level, &hash, tree->following ? &tree->path : NULL);
	tree->peaks[level] = hash;
	tree->size++;
}

void
tree_follow_next(struct tree *tree)
{
	tree->following = true;
	tree->path.index = tree->size;
}

struct digest
tree_root(const struct tree *tree, struct tree_path *path)
{
	unsigned level = 0;

	if (path != NULL)
		*path = tree->path;
	if (tree->size == 0)
		return digest_of(SPAN(""));
	while (!has_peak(tree, level))
		level++;

	struct digest hash = tree->peaks[level];
	while (++level < TREE_LEVELS)
		if (has_peak(tree, level))
			hash = join_peak(tree, level, &hash, path);
	return hash;
}

bool
tree_includes(const struct digest *root, uint64_t size, const struct digest *event_hash,
              const struct tree_path *path)
{
	struct digest hash = hash_leaf(event_hash);
	size_t used = 0;

	if (path->index >= size)
		return false;
	for (uint64_t node = path->index, last = size - 1; last > 0; node /= 2, last /= 2) {
		bool on_right = node % 2 == 1;

		/* The last node of a level may have no sibling, and then moves up as it is. */
		if (!on_right && node == last)
			continue;
		if (used == path->count)
			return false;
		const struct digest *sibling = &path->siblings[used++];
		hash = on_right ? hash_node(sibling, &hash) : hash_node(&hash, sibling);
	}
	return used == path->count && digest_equal(&hash, root);
}
