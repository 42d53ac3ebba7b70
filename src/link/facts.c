#include <stdlib.h>

#include "base/memory.h"
#include "link/facts.h"

void
facts_begin(struct facts *facts)
{
	*facts = (struct facts){
	    .values.words = sizeof(struct print) / sizeof(uint32_t),
	    .scopes.words = FIELD_GROUP,
	    .traits.words = sizeof(struct traits) / sizeof(uint32_t),
	};
}

static uint32_t
number_value(struct facts *facts, enum field field, struct print value)
{
	if (!print_stated(value))
		return 0;
	if (memcmp(&value, &facts->last_values[field], sizeof value) != 0) {
		facts->last_values[field] = value;
		facts->last_numbers[field] = number_of(&facts->values, &value);
	}
	return facts->last_numbers[field];
}

static uint64_t
position_of(struct facts *facts, const char *file, uint64_t line)
{
	if (!facts->in_file) {
		facts->files = xgrow(facts->files, &facts->file_room, facts->file_count + 1,
		                     sizeof *facts->files);
		facts->files[facts->file_count++] = (struct file_start){
		    file, facts->count > 0 ? facts->at[facts->count - 1].position : 0};
		facts->in_file = true;
	}
	return facts->files[facts->file_count - 1].before + line;
}

int
facts_add(struct facts *facts, const struct claim *claim, const char *file, uint64_t line,
          struct fault *fault)
{
	uint64_t position = position_of(facts, file, line);
	struct traits traits = {.sort = claim->sort};
	uint32_t numbers[FIELDS];

	if (position > UINT32_MAX || facts->count >= UINT32_MAX - 1)
		return fault_set(fault, "too many records to link in one process");
	for (enum field field = 0; field < FIELDS; field++)
		numbers[field] = number_value(facts, field, claim->values[field]);
	memcpy(traits.values, numbers + 2 * FIELD_GROUP, sizeof traits.values);

	if (claim->sort.kind == CLAIM_APPROVAL) {
		facts->expiries = xgrow(facts->expiries, &facts->expiry_room,
		                        facts->expiry_count + 1, sizeof *facts->expiries);
		facts->expiries[facts->expiry_count++] =
		    (struct expiry){claim->expires, (uint32_t)facts->count};
	}
	facts->at = xgrow(facts->at, &facts->room, facts->count + 1, sizeof *facts->at);
	struct fact *fact = &facts->at[facts->count++];
	*fact = (struct fact){.time = claim->time,
	                      .scope = number_of(&facts->scopes, numbers + FIELD_GROUP),
	                      .traits = number_of(&facts->traits, &traits),
	                      .position = (uint32_t)position};
	memcpy(fact->own, numbers, sizeof fact->own);
	return 0;
}

const char *
fact_place(const struct facts *facts, const struct fact *fact, uint64_t *line)
{
	size_t first = 0, end = facts->file_count;

	while (end - first > 1) {
		size_t middle = first + (end - first) / 2;

		*(facts->files[middle].before < fact->position ? &first : &end) = middle;
	}
	*line = fact->position - facts->files[first].before;
	return facts->files[first].name;
}

void
facts_free(struct facts *facts)
{
	free(facts->at);
	free(facts->expiries);
	free(facts->files);
	numbering_free(&facts->values);
	numbering_free(&facts->scopes);
	numbering_free(&facts->traits);
}
