/* What a filter hands to a script, as text for sh's eval. */
#ifndef RESULT_SH_H
#define RESULT_SH_H

#include "base/buf.h"
#include "base/options.h"

/* Add a space, and text as one quoted word. */
void sh_word(struct buf *sh, const char *text);

/* Add the flags, texts, numbers and lists that were given from this table, to pass them on. */
void sh_options(struct buf *sh, const struct option *options);

/* Add a line that sets the variable _name. NULL stands for the empty string. */
void sh_assign(struct buf *sh, const char *name, const char *value);

/* The same with the contents of words, which is left empty. */
void sh_assign_words(struct buf *sh, const char *name, struct buf *words);

#endif
