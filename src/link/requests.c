/*
 * A request has no id, so it is paired with a decision of its run by its hash. Where several share
 * that, those that agree in all else are paired first, in order of time.
 */
#include <stdlib.h>

#include "base/memory.h"
#include "link/join.h"

/* All that a request and its decision both state, the run first. */
static const enum field shared_fields[] = {
    FIELD_RUN,   FIELD_TOOL,          FIELD_TRACE,       FIELD_TENANT,
    FIELD_AGENT, FIELD_POLICY_BUNDLE, FIELD_ENVIRONMENT, FIELD_TOOL_SCHEMA,
};

struct candidate {
	uint32_t key[COUNT_OF(shared_fields)];
	const struct fact *fact; /* NULL once it is paired */
	bool is_request;
};

static int
compare_keys(const struct candidate *a, const struct candidate *b, size_t words)
{
	for (size_t i = 0; i < words; i++)
		if (a->key[i] != b->key[i])
			return a->key[i] < b->key[i] ? -1 : 1;
	return 0;
}

static int
by_key_and_time(const void *first, const void *second)
{
	const struct candidate *a = first, *b = second;
	int order = compare_keys(a, b, COUNT_OF(a->key));

	if (order != 0)
		return order;
	if (a->fact->time != b->fact->time)
		return a->fact->time < b->fact->time ? -1 : 1;
	return (a->fact > b->fact) - (a->fact < b->fact);
}

static void
pair(struct join *join, struct candidate *request, struct candidate *decision)
{
	struct call *call = call_of(join, decision->fact);

	call->request = ref_of(join, request->fact);
	join_agree(join, request->fact, decision->fact, ALL_FIELDS);
	if (call->step != 0)
		join_agree(join, request->fact, fact_at(join, call->step),
		           1 << FIELD_PROMPT_BUNDLE);
	request->fact = decision->fact = NULL;
}

/* The next candidate of this kind that is still free, from at and before end. */
static struct candidate *
next_free(struct candidate *at, const struct candidate *end, bool request)
{
	while (at < end && (at->fact == NULL || at->is_request != request))
		at++;
	return at;
}

/* Pair off the candidates within each stretch that has the same first words of its key. */
static void
pair_alike(struct join *join, struct candidate *at, const struct candidate *end, size_t words)
{
	while (at < end) {
		struct candidate *request = at, *decision = at, *start = at;

		while (at < end && compare_keys(at, start, words) == 0)
			at++;
		while ((request = next_free(request, at, true)) < at &&
		       (decision = next_free(decision, at, false)) < at)
			pair(join, request, decision);
	}
}

/*
 * Keep those that are still free, and of their keys only the run: the order of other values'
 * numbers depends on what else was read. Returns how many there are.
 */
static size_t
keep_unpaired(struct candidate *at, size_t count)
{
	size_t kept = 0;

	for (size_t i = 0; i < count; i++) {
		struct candidate left = {{at[i].key[0]}, at[i].fact, at[i].is_request};

		if (left.fact != NULL)
			at[kept++] = left;
	}
	return kept;
}

static void
pair_one_hash(struct join *join, struct candidate *at, size_t count)
{
	qsort(at, count, sizeof *at, by_key_and_time);
	pair_alike(join, at, at + count, COUNT_OF(at->key));
	count = keep_unpaired(at, count);
	qsort(at, count, sizeof *at, by_key_and_time);
	pair_alike(join, at, at + count, 1);
	for (const struct candidate *left = at; left < at + count; left++) {
		if (left->fact != NULL && left->is_request)
			join_blame(
			    join, "gate.link.missing-decision", left->fact,
			    "has no policy decision of its own with its run_id and request_hash",
			    NULL, NULL);
		else if (left->fact != NULL && !(join->without & WITHOUT_REQUEST))
			join_blame(
			    join, "gate.link.missing-request", left->fact,
			    "has no tool request of its own with its run_id and request_hash", NULL,
			    NULL);
	}
}

static bool
takes_part(const struct join *join, const struct fact *fact)
{
	struct claim_sort sort = sort_of(join, fact);

	return (sort.kind == CLAIM_REQUEST || sort.kind == CLAIM_DECISION) &&
	       sort.action == ON_TOOL && fact->own[FIELD_REQUEST_HASH] != 0 &&
	       !(*marks_of(join, fact) & MARK_IGNORED);
}

void
pair_requests(struct join *join)
{
	const struct facts *facts = join->facts;
	/* A hash is no id, so its place among the owners is free to hold a list's head. */
	fact_ref *heads = join->owners, *next = xcalloc(facts->count + 1, sizeof *next);
	struct candidate *candidates = NULL;
	size_t room = 0;

	for (fact_ref ref = (fact_ref)facts->count; ref > 0; ref--) {
		const struct fact *fact = fact_at(join, ref);

		if (takes_part(join, fact)) {
			next[ref] = heads[fact->own[FIELD_REQUEST_HASH]];
			heads[fact->own[FIELD_REQUEST_HASH]] = ref;
		}
	}
	for (fact_ref first = 1; first <= facts->count; first++) {
		size_t count = 0;

		if (heads[fact_at(join, first)->own[FIELD_REQUEST_HASH]] != first)
			continue;
		for (fact_ref ref = first; ref != 0; ref = next[ref], count++) {
			const struct fact *fact = fact_at(join, ref);

			candidates = xgrow(candidates, &room, count + 1, sizeof *candidates);
			candidates[count].fact = fact;
			candidates[count].is_request = sort_of(join, fact).kind == CLAIM_REQUEST;
			for (size_t i = 0; i < COUNT_OF(shared_fields); i++)
				candidates[count].key[i] =
				    fact_value(facts, fact, shared_fields[i]);
		}
		pair_one_hash(join, candidates, count);
	}
	free(candidates);
	free(next);
}
