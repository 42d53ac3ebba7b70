#include <stdint.h>
#include <sys/stat.h>

#include "base/text.h"
#include "result/inputs.h"
#include "result/sh.h"

#define COPY_PREFIX "input."
#define SPOOLED "spooled\n"

bool
is_standard_input(const char *file)
{
	return file != NULL && (strcmp(file, "-") == 0 || strcmp(file, "/dev/stdin") == 0 ||
	                        strcmp(file, "/dev/fd/0") == 0);
}

/* Opening a descriptor again need not rewind it. The checkers say what is wrong with the rest. */
static bool
needs_spooling(const char *file)
{
	struct stat status;

	return is_standard_input(file) || span_starts(span_of(file), "/dev/fd/") ||
	       (stat(file, &status) == 0 && !S_ISREG(status.st_mode) && !S_ISDIR(status.st_mode));
}

static void
add_stamp(struct buf *stamps, const char *file)
{
	struct stat status;

	if (stat(file, &status) == 0)
		buf_printf(stamps, "%ju %ju %jd %jd.%ld %jd.%ld", (uintmax_t)status.st_dev,
		           (uintmax_t)status.st_ino, (intmax_t)status.st_size,
		           (intmax_t)status.st_mtim.tv_sec, status.st_mtim.tv_nsec,
		           (intmax_t)status.st_ctim.tv_sec, status.st_ctim.tv_nsec);
	buf_char(stamps, '\n');
}

void
inputs_plan(struct buf *sh, struct arguments files)
{
	struct buf stamps = {0}, spools = {0}, words = {0};

	for (size_t i = 0; i < files.count; i++) {
		if (!needs_spooling(files.at[i])) {
			add_stamp(&stamps, files.at[i]);
			sh_word(&words, files.at[i]);
			continue;
		}
		buf_string(&stamps, SPOOLED);
		buf_printf(&words, " \"$_tmp/" COPY_PREFIX "%zu\"", i);
		buf_printf(&spools, "spool " COPY_PREFIX "%zu", i);
		sh_word(&spools, files.at[i]);
		buf_char(&spools, '\n');
	}
	sh_assign_words(sh, "stamps", &stamps);
	sh_assign_words(sh, "spools", &spools);
	sh_assign_words(sh, "files", &words);
}

const char *
inputs_changed(struct arguments files, struct span stamps)
{
	struct buf now = {0};
	const char *changed = NULL;

	for (size_t i = 0; i < files.count && changed == NULL; i++) {
		now.len = 0;
		if (span_starts(stamps, SPOOLED))
			buf_string(&now, SPOOLED);
		else
			add_stamp(&now, files.at[i]);
		if (span_starts(stamps, buf_terminate(&now)))
			span_cut(&stamps, now.len);
		else
			changed = files.at[i];
	}
	buf_free(&now);
	return changed;
}

static size_t
cut_number(struct span *text)
{
	size_t number = 0;

	while (text->len > 0 && ascii_digit(*text->at))
		number = 10 * number + (size_t)(*span_cut(text, 1).at - '0');
	return number;
}

void
inputs_rename(struct buf *out, struct span text, const char *folder, struct arguments files,
              void (*spell)(struct buf *out, struct span name))
{
	struct buf prefix = {0};

	spell(&prefix, span_of(folder));
	buf_string(&prefix, "/" COPY_PREFIX);
	for (const char *found; (found = memmem(text.at, text.len, prefix.at, prefix.len));) {
		buf_span(out, span_cut(&text, (size_t)(found - text.at)));
		span_cut(&text, prefix.len);
		size_t index = cut_number(&text);
		if (index < files.count)
			spell(out, span_of(files.at[index]));
	}
	buf_span(out, text);
	buf_free(&prefix);
}
