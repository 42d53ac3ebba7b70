/*
 * Files of share/, built into the filters as constant data. They come in groups, each an object of
 * its own in the archive, so a filter carries only the groups that it names.
 * share/Makemodule.am lists them.
 */
#ifndef SHARE_SHARE_H
#define SHARE_SHARE_H

#include "base/span.h"

struct share_file {
	const char *path;  /* under share/, such as "schemas/common.schema.json" */
	struct span bytes; /* a NUL follows them */
};

/* A group is an array of files in the order listed, ended by one whose path is NULL. */
extern const struct share_file share_schemas[];
extern const struct share_file share_sources[];
extern const struct share_file share_metaschema[];
extern const struct share_file share_jq[];
extern const struct share_file share_report[];
extern const struct share_file share_controls[];

/* The group's file at this path, or NULL. */
const struct share_file *share_find(const struct share_file *group, struct span path);

/* The first file from here on whose path starts with folder, or NULL. */
const struct share_file *share_next(const struct share_file *from, const char *folder);

/* Visit the group's files under a folder, such as "schemas/"; "" stands for all. */
#define share_each(file, group, folder) \
	for (const struct share_file *(file) = share_next(group, folder); (file) != NULL; \
	     (file) = share_next((file) + 1, folder))

#endif
