/* Paths of names, as jq spells them: .inputs.payload, ."a key", .["a key"], or "." for all. */
#ifndef JSON_PATH_H
#define JSON_PATH_H

#include "json/json.h"

/* The step [], for each element or member, as a name that no key can have. */
#define JSON_PATH_EACH "\xff"

struct json_path {
	struct buf names; /* packed, from the outermost */
	bool iterates;    /* it has that step, and is then no path to get or set */
};

/* Returns false where text is no such path. Free the path in either case. */
bool json_path_parse(struct json_path *path, struct span text);
void json_path_free(struct json_path *path);

/* The value at the path, or NULL. */
const struct json *json_path_get(const struct json_path *path, const struct json *root);

/*
 * Add root to out as json_write_compact does, but with the JSON text replacement at the path.
 * Missing and null objects on the way are made. Returns NULL, or the value that is in the way.
 */
const struct json *json_path_set(struct buf *out, const struct json_path *path,
                                 const struct json *root, struct span replacement);

#endif
