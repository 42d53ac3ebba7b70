#include <errno.h>
#include <stdio.h>
#include <sys/stat.h>

#include "base/diag.h"
#include "base/memory.h"
#include "result/earlier.h"
#include "json/write.h"

enum { BLOCK_BYTES = 32 * 1024 };

bool
earlier_is_worth_keeping(const char *file, const char *overwritten)
{
	struct stat own, other;

	if (strcmp(file, "-") == 0)
		return false;
	/* One that cannot be looked at may hold something, and copying it will tell. */
	if (stat(file, &own) < 0)
		return errno != ENOENT && errno != ENOTDIR;
	if (!S_ISREG(own.st_mode) || own.st_size == 0)
		return false;
	return overwritten == NULL || stat(overwritten, &other) < 0 || other.st_dev != own.st_dev ||
	       other.st_ino != own.st_ino;
}

static bool
starts_with(FILE *file, FILE *start)
{
	char wanted[BLOCK_BYTES], found[BLOCK_BYTES];
	size_t len;

	do {
		len = fread(wanted, 1, sizeof wanted, start);
		if (fread(found, 1, len, file) != len || memcmp(wanted, found, len) != 0)
			return false;
	} while (len == sizeof wanted);
	return !ferror(start);
}

static bool
has_only_grown(const char *name, const char *copy_name)
{
	FILE *copy = earlier_is_worth_keeping(copy_name, NULL) ? fopen(copy_name, "rb") : NULL;

	if (copy == NULL)
		die("the copy of %s was destroyed", name);
	FILE *file = earlier_is_worth_keeping(name, NULL) ? fopen(name, "rb") : NULL;
	bool grown = file != NULL && starts_with(file, copy);

	if (file != NULL)
		(void)fclose(file);
	(void)fclose(copy);
	return grown;
}

struct arguments
earlier_erased(struct arguments pairs)
{
	struct arguments erased = {xcalloc(pairs.count + 1, sizeof *erased.at), 0};

	for (size_t i = 0; i + 1 < pairs.count; i += 2)
		if (!has_only_grown(pairs.at[i], pairs.at[i + 1]))
			erased.at[erased.count++] = pairs.at[i + 1];
	return erased;
}

/* The name as it is spelled between the quotes of a JSON string. */
static struct span
spell(struct buf *scratch, const char *name)
{
	scratch->len = 0;
	json_write_ascii(scratch, span_of(name));
	return (struct span){scratch->at + 1, scratch->len - 2};
}

void
earlier_rename(struct buf *json, struct arguments pairs)
{
	struct buf file_text = {0}, copy_text = {0};

	for (size_t i = 0; i + 1 < pairs.count && json->len > 0; i += 2) {
		struct span file = spell(&file_text, pairs.at[i]), rest = buf_view(json);
		struct span copy = spell(&copy_text, pairs.at[i + 1]);
		struct buf renamed = {0};
		const char *found;

		while (copy.len > 0 && (found = memmem(rest.at, rest.len, copy.at, copy.len))) {
			buf_span(&renamed, span_cut(&rest, (size_t)(found - rest.at)));
			buf_span(&renamed, file);
			span_cut(&rest, copy.len);
		}
		buf_span(&renamed, rest);
		buf_free(json);
		*json = renamed;
	}
	buf_free(&file_text);
	buf_free(&copy_text);
}
