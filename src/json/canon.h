/* Canonical form: the bytes that hashes and signatures cover. */
#ifndef JSON_CANON_H
#define JSON_CANON_H

#include "base/diag.h"
#include "json/json.h"

#define DIALECT_NAMES "jcs|python"

enum dialect {
	DIALECT_JCS,    /* RFC 8785 */
	DIALECT_PYTHON, /* json.dumps with sorted keys, as gate-python hashes */
};

enum canon_status {
	CANON_OK,
	CANON_INEXACT,   /* jcs would change an integer; python would not */
	CANON_OVERFLOW,  /* a number too large for a double */
	CANON_SURROGATE, /* an unpaired surrogate escape */
};

struct canon {
	enum dialect dialect;
	bool lossy;                 /* round integers under jcs, as the RFC does */
	const struct json *omit[2]; /* members to leave out, at any depth */

	const struct json *refused; /* set on failure: the value at fault */
	bool dialects_differ;       /* set, never cleared, once the other dialect might differ */
};

/* Add value's canonical form to out. On failure out is as it was. */
enum canon_status json_canon(struct buf *out, const struct json *value, struct canon *canon);

/* A member of the caller's own, which takes the place of any that has its key. */
struct added_member {
	struct span key;  /* in ASCII, so that it sorts alike in both dialects */
	struct span text; /* written as it is */
	size_t end;       /* set to where that ends in out */
};

/* As json_canon, for an object and count more members, which are in order of their keys. */
enum canon_status json_canon_adding(struct buf *out, const struct json *object,
                                    struct added_member *added, size_t count, struct canon *canon);

/* Put a failure into words, as the cause of *fault. Returns -1. */
int canon_fault(struct fault *fault, enum canon_status status, const struct canon *canon);

#endif
