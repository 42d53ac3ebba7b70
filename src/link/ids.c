/*
 * Whose each id is. An id leads only to a record of the same run, so a run is judged alike with or
 * without the others. The two rules that span runs are here, and need no more of a record than its
 * id and its run: a shard applies them to the ids that fall to it.
 */
#include "link/join.h"

/* A fact with an id that an earlier fact of another run has too. Sound evidence has none. */
struct namesake {
	struct id_in_run {
		uint32_t id, run;
	} key;
	fact_ref fact;
};

static uint32_t
run_of(const struct join *join, const struct fact *fact)
{
	return fact_value(join->facts, fact, FIELD_RUN);
}

const struct fact *
named_by(const struct join *join, const struct fact *fact, enum field field)
{
	const struct fact *first = fact_at(join, join->owners[fact->own[field]]);

	if (first == NULL || first->scope == fact->scope ||
	    run_of(join, first) == run_of(join, fact))
		return first;
	const struct namesake *namesake =
	    table_find(&join->namesakes, &(struct id_in_run){fact->own[field], run_of(join, fact)});
	return namesake != NULL ? fact_at(join, namesake->fact) : NULL;
}

static void
register_id(struct join *join, const struct fact *fact)
{
	static const char *const repeats[CLAIM_KINDS][2] = {
	    [CLAIM_DECISION] = {"gate.link.duplicate-id", "has the decision_id of"},
	    [CLAIM_EVENT] = {"gate.link.duplicate-id", "has the ledger_event_id of"},
	    [CLAIM_APPROVAL] = {"gate.link.duplicate-id", "has the approval_id of"},
	    [CLAIM_TRACE] = {"gate.link.duplicate-trace", "has the run_id and trace_id of"},
	    [CLAIM_MESSAGE] = {"gate.link.reused-nonce", "has the sender and nonce of"},
	};
	struct claim_sort sort = sort_of(join, fact);
	enum field field = id_field(sort.kind);

	if (field == FIELDS || fact->own[field] == 0)
		return;
	const struct fact *first = fact_at(join, join->owners[fact->own[field]]);
	if (first == NULL) {
		join->owners[fact->own[field]] = ref_of(join, fact);
		return;
	}
	if (named_by(join, fact, field) != NULL) {
		*marks_of(join, fact) |= MARK_IGNORED;
	} else {
		struct namesake *namesake =
		    table_add(&join->namesakes,
		              &(struct id_in_run){fact->own[field], run_of(join, fact)}, NULL);

		namesake->fact = ref_of(join, fact);
	}
	if (!(sort.flags & CLAIM_ID_ELSEWHERE) &&
	    !(sort.flags & sort_of(join, first).flags & CLAIM_UNASKED))
		join_blame(join, repeats[sort.kind][0], fact, repeats[sort.kind][1], first, "");
}

/* A step of no tool call may name a record that is not there, but not one of another run. */
static void
check_stray_name(struct join *join, const struct fact *step, enum field field)
{
	const struct fact *first = fact_at(join, join->owners[step->own[field]]);

	if (first != NULL && named_by(join, step, field) == NULL)
		join_differ(join, step, first, "run_id");
}

void
register_ids(struct join *join)
{
	const struct fact *facts = join->facts->at;
	bool repeated_trace = false;

	join->namesakes = (struct table)TABLE_OF(struct namesake, key);
	for (size_t i = 0; i < join->facts->count; i++) {
		struct claim_sort sort = sort_of(join, &facts[i]);

		/* Steps follow their trace, and go unread with one that is a repeat. */
		if ((sort.flags & CLAIM_FOREIGN) || (sort.kind == CLAIM_STEP && repeated_trace))
			join->marks[i] |= MARK_IGNORED;
		register_id(join, &facts[i]);
		if (sort.kind == CLAIM_TRACE)
			repeated_trace = join->marks[i] & MARK_IGNORED;
	}
	for (size_t i = 0; i < join->facts->count; i++) {
		struct claim_sort sort = sort_of(join, &facts[i]);

		if (sort.kind != CLAIM_STEP || sort.action == ON_TOOL ||
		    (sort.flags & CLAIM_ID_ELSEWHERE))
			continue;
		check_stray_name(join, &facts[i], FIELD_EVENT);
		check_stray_name(join, &facts[i], FIELD_DECISION);
	}
}
