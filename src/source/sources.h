/* All known sources, the user's before ours, and which of them a record belongs to. */
#ifndef SOURCE_SOURCES_H
#define SOURCE_SOURCES_H

#include "base/options.h"
#include "source/source.h"

enum { MAX_SOURCES = 64, MAX_MATCHED = 16, KEY_BUCKETS = 1024 };

/* Sets, as bits, of the values that may meet a test. */
struct shapes {
	uint64_t lengths; /* of strings spelled with no escape, modulo 64 */
	unsigned types;
};

struct sources {
	struct source at[MAX_SOURCES];
	size_t count, users; /* the first are the user's */

	/* Sets of sources, as bits: those to try on a record with a key, or in an envelope. */
	struct key_bucket {
		uint64_t sources;
		uint64_t key_lengths; /* as bits, modulo 64 */
		struct shapes shapes; /* those that the member's value may have */
	} by_key[KEY_BUCKETS];
	uint64_t in_envelope, always;
};

/* Read these files, and then the built-in ones. Returns NULL with *fault set. */
struct sources *sources_load(struct arguments files, struct fault *fault);

void sources_free(struct sources *sources);

/* What a record is: one source's, a wrapper of others, or both. */
struct match {
	const struct source *first;  /* that takes it in either way */
	const struct source *reader; /* that recognises it, or NULL */
	const struct envelope *envelopes[MAX_MATCHED];
	size_t envelope_count; /* may be past MAX_MATCHED, and then not all are listed */
};

/*
 * Returns whether any source takes the record. A user's source takes it from all others; of the
 * built-in ones, each adds its envelopes, so that one hides no other.
 */
bool sources_match(const struct sources *sources, const struct json *record,
                   struct test_scene *scene, struct match *match);

/* The first source in whose streams this record, of no known kind, is an aside; or NULL. */
const struct source *sources_aside(const struct sources *sources, const struct json *record,
                                   struct test_scene *scene);

#endif
