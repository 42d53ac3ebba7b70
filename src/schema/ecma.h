/* Reading ECMA-262 patterns (Unicode mode), and spelling each so that PCRE2 reads it alike. */
#ifndef SCHEMA_ECMA_H
#define SCHEMA_ECMA_H

#include "base/diag.h"

/* A zeroed one is ready. The caller frees pcre. */
struct ecma_translation {
	struct buf pcre;
	bool needs_utf;      /* else matching byte by byte gives the same answers */
	bool needs_captures; /* it has a backreference */
	bool intricate;      /* it has a lookaround or a repeated group */
	bool rescans;        /* it has a lookaround or a loop in a loop, or may start anywhere */
	bool inexact;        /* it is sound, but PCRE2 would give a backreference another text */
};

/* Returns 0, or -1 where source is not a pattern. */
int ecma_translate(struct ecma_translation *out, struct span source, struct fault *fault);

#endif
