#include "share/share.h"

const struct share_file *
share_find(const struct share_file *group, struct span path)
{
	for (const struct share_file *file = group; file->path != NULL; file++)
		if (span_is(path, file->path))
			return file;
	return NULL;
}

const struct share_file *
share_next(const struct share_file *from, const char *folder)
{
	for (const struct share_file *file = from; file->path != NULL; file++)
		if (span_starts(span_of(file->path), folder))
			return file;
	return NULL;
}
