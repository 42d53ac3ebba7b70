/* What a file of events held before a command ran, which the command must not be able to erase. */
#ifndef RESULT_EARLIER_H
#define RESULT_EARLIER_H

#include "base/buf.h"
#include "base/options.h"

/* Whether file is a regular one with something in it, and is not overwritten, which may be NULL. */
bool earlier_is_worth_keeping(const char *file, const char *overwritten);

/*
 * Of pairs of a file and its copy, the copies that their files no longer start with; free the
 * array. A copy that is gone or empty ends the process.
 */
struct arguments earlier_erased(struct arguments pairs);

/* In JSON text, put the name of each pair's file in place of that of its copy. */
void earlier_rename(struct buf *json, struct arguments pairs);

#endif
