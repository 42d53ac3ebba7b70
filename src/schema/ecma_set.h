/* The sets of characters that ECMA-262 names, spelled for the inside of a PCRE2 class. */
#ifndef SCHEMA_ECMA_SET_H
#define SCHEMA_ECMA_SET_H

#include "base/buf.h"

/* Add the set of \d, \D, \s, \S, \w or \W. False for any other letter. */
bool ecma_set_of_letter(struct buf *out, char letter);

/* Add the set of \p{name}, or of \P{name} where negated. False for an unknown name. */
bool ecma_set_of_property(struct buf *out, struct span name, bool negated);

#endif
