/* All known sources, the user's before ours, and which of them a record belongs to. */
#ifndef SOURCE_SOURCES_H
#define SOURCE_SOURCES_H

#include "base/options.h"
#include "source/source.h"

enum { MAX_SOURCES = 64, KEY_BUCKETS = 1024 };

/* Sets, as bits, of the values that may meet a test. */
struct shapes {
	uint64_t lengths; /* of strings spelled with no escape, modulo 64 */
	unsigned types;
};

struct sources {
	struct source at[MAX_SOURCES];
	size_t count, users; /* the first are the user's */

	/* Sets of sources, as bits: those worth trying on a record with a key, or in an envelope.
	 */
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

/* The first source that takes the record, or NULL; and in *envelope, NULL or its envelope. */
const struct source *sources_match(const struct sources *sources, const struct json *record,
                                   struct test_scene *scene, const struct envelope **envelope);

#endif
