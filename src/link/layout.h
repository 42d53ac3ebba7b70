/* Where each kind of record states the fields that link it. */
#ifndef LINK_LAYOUT_H
#define LINK_LAYOUT_H

#include "link/claim.h"

enum need { OPTIONAL, REQUIRED, FOR_TOOL_CALLS };

/* Members that lead from the record to a value; the path ends early at an empty one. */
struct place {
	struct span path[3];
};

struct field_place {
	enum field field;
	enum need need;
	struct place place;
};

/* One of the words that a member may hold, and what it says of the claim. */
struct meaning {
	const char *word;
	uint8_t action, outcome, flags;
};

struct word_place {
	struct place place;
	enum need need;
	const struct meaning *meanings; /* up to one with no word */
};

/* Each list ends at an entry with no path. */
struct layout {
	const char *name;
	struct word_place words[3];
	struct field_place fields[14];
};

extern const struct layout layouts[CLAIM_KINDS];

#endif
