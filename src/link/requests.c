/*
 * A request has no id, so it is paired with a decision of its run by its hash. Where several share
 * that, those that agree in all else are paired first, in order of time.
 */
#include <stdlib.h>

#include "base/memory.h"
#include "link/join.h"

/* All else that a request and its decision both state. */
static const enum field shared_fields[] = {
    FIELD_TOOL,          FIELD_TRACE,       FIELD_TENANT,      FIELD_AGENT,
    FIELD_POLICY_BUNDLE, FIELD_ENVIRONMENT, FIELD_TOOL_SCHEMA,
};

struct candidate {
	uint32_t key[COUNT_OF(shared_fields)];
	const struct fact *fact; /* NULL once it is paired */
	bool is_request;
};

static int
compare_keys(const struct candidate *a, const struct candidate *b)
{
	for (size_t i = 0; i < COUNT_OF(a->key); i++)
		if (a->key[i] != b->key[i])
			return a->key[i] < b->key[i] ? -1 : 1;
	return 0;
}

static int
by_key_and_time(const void *first, const void *second)
{
	const struct candidate *a = first, *b = second;
	int order = compare_keys(a, b);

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

/* Pair off, in order of time, the candidates that have the same key. */
static void
pair_alike(struct join *join, struct candidate *at, size_t count)
{
	if (count > 1)
		qsort(at, count, sizeof *at, by_key_and_time);
	for (const struct candidate *end = at + count; at < end;) {
		struct candidate *request = at, *decision = at, *start = at;

		while (at < end && compare_keys(at, start) == 0)
			at++;
		while ((request = next_free(request, at, true)) < at &&
		       (decision = next_free(decision, at, false)) < at)
			pair(join, request, decision);
	}
}

/* Keep those that are still free, now with no key. Returns how many there are. */
static size_t
keep_unpaired(struct candidate *at, size_t count)
{
	size_t kept = 0;

	for (size_t i = 0; i < count; i++)
		if (at[i].fact != NULL)
			at[kept++] = (struct candidate){{0}, at[i].fact, at[i].is_request};
	return kept;
}

static void
pair_group(struct join *join, struct candidate *at, size_t count)
{
	pair_alike(join, at, count);
	count = keep_unpaired(at, count);
	pair_alike(join, at, count);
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

/*
 * List those that share a run and a hash, in next. Returns each list's head, and sets how many
 * there are: the one that ends last in the input comes first.
 */
static fact_ref *
list_groups(const struct join *join, fact_ref *next, size_t *count)
{
	struct numbering groups = {.words = 2};
	fact_ref *heads = xcalloc(join->facts->count, sizeof *heads);

	for (fact_ref ref = (fact_ref)join->facts->count; ref > 0; ref--) {
		const struct fact *fact = fact_at(join, ref);

		if (!takes_part(join, fact))
			continue;
		const uint32_t group[] = {fact_value(join->facts, fact, FIELD_RUN),
		                          fact->own[FIELD_REQUEST_HASH]};
		fact_ref *head = &heads[number_of(&groups, group) - 1];

		next[ref] = *head;
		*head = ref;
	}
	*count = groups.count;
	numbering_free(&groups);
	return heads;
}

void
pair_requests(struct join *join)
{
	size_t groups, room = 0;
	fact_ref *next = xcalloc(join->facts->count + 1, sizeof *next);
	fact_ref *heads = list_groups(join, next, &groups);
	struct candidate *candidates = NULL;

	while (groups-- > 0) {
		size_t count = 0;

		for (fact_ref ref = heads[groups]; ref != 0; ref = next[ref], count++) {
			const struct fact *fact = fact_at(join, ref);

			candidates = xgrow(candidates, &room, count + 1, sizeof *candidates);
			candidates[count].fact = fact;
			candidates[count].is_request = sort_of(join, fact).kind == CLAIM_REQUEST;
			for (size_t i = 0; i < COUNT_OF(shared_fields); i++)
				candidates[count].key[i] =
				    fact_value(join->facts, fact, shared_fields[i]);
		}
		pair_group(join, candidates, count);
	}
	free(candidates);
	free(heads);
	free(next);
}
