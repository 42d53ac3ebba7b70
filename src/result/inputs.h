/*
 * Input that is read in several passes. A regular file is read in place, and stamped so that a
 * change shows. Anything else is spooled: copied once into a temporary folder, and read there.
 */
#ifndef RESULT_INPUTS_H
#define RESULT_INPUTS_H

#include "base/buf.h"
#include "base/options.h"

bool is_standard_input(const char *file);

/*
 * Set three variables of sh: _stamps, a line a file; _spools, a command "spool COPY FILE" for each
 * file that needs it; and _files, the words that name what to read, with copies in "$_tmp".
 */
void inputs_plan(struct buf *sh, struct arguments files);

/* The first file that is no longer as its stamp says, or NULL. */
const char *inputs_changed(struct arguments files, struct span stamps);

/* Add text, with each path of a copy in folder put back to its file's name. spell writes both. */
void inputs_rename(struct buf *out, struct span text, const char *folder, struct arguments files,
                   void (*spell)(struct buf *out, struct span name));

#endif
