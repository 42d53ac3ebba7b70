/*
 * Claims, kept in 40 bytes each. Every distinct value gets a number, and the fields that many
 * claims have in common are stored once for each combination.
 */
#ifndef LINK_FACTS_H
#define LINK_FACTS_H

#include "base/diag.h"
#include "link/claim.h"
#include "link/numbering.h"

struct fact {
	int64_t time; /* as in struct claim */
	uint32_t own[FIELD_GROUP];
	uint32_t scope, traits; /* numbers of the other two groups */
	uint32_t position;      /* its line, counted on through all files */
};

struct traits {
	uint32_t values[FIELD_GROUP];
	struct claim_sort sort;
};

struct facts {
	struct fact *at;
	size_t count, room;
	struct numbering values, scopes, traits;

	struct expiry {
		int64_t time;
		uint32_t approval; /* its index */
	} * expiries;              /* one an approval, in their order */
	size_t expiry_count, expiry_room;

	struct file_start {
		const char *name;
		uint32_t before; /* its line 1 is the next position */
	} * files;
	size_t file_count, file_room;
	bool in_file;

	/* The last claim's values and their numbers: most are the next one's too. */
	struct print last_values[FIELDS];
	uint32_t last_numbers[FIELDS];
};

void facts_begin(struct facts *facts);

/* Returns 0, or -1 with a cause where there are more lines than positions. */
int facts_add(struct facts *facts, const struct claim *claim, const char *file, uint64_t line,
              struct fault *fault);

static inline void
facts_end_file(struct facts *facts)
{
	facts->in_file = false;
}

static inline const struct traits *
fact_traits(const struct facts *facts, const struct fact *fact)
{
	return numbered_key(&facts->traits, fact->traits);
}

/* The number of a field's value, or 0 where the fact does not state it. */
static inline uint32_t
fact_value(const struct facts *facts, const struct fact *fact, enum field field)
{
	if (field < FIELD_GROUP)
		return fact->own[field];
	if (field < 2 * FIELD_GROUP)
		return ((const uint32_t *)numbered_key(&facts->scopes,
		                                       fact->scope))[field - FIELD_GROUP];
	return fact_traits(facts, fact)->values[field - 2 * FIELD_GROUP];
}

/* The fact's file, and in *line its line there. */
const char *fact_place(const struct facts *facts, const struct fact *fact, uint64_t *line);

void facts_free(struct facts *facts);

#endif
