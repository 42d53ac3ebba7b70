/* The checks on records that link passes over: memory, discovery and drift. */
#include "controls/assess.h"

struct memory {
	struct assessment *assessment;
	struct table permits, requests;
	struct table quality_by_id, quality_by_item, quality_by_query;
};

static bool
same_tag(const struct tag *a, const struct tag *b)
{
	return memcmp(a, b, sizeof *a) == 0;
}

/* Two identical reads need two decisions. */
static void
judge_reads(struct memory *memory)
{
	struct assessment *assessment = memory->assessment;
	struct tally *permit;

	mentions_each (request, assessment, TOPIC_ASKED) {
		if (!(request->traits & IS_READ))
			continue;
		assessment->counts[N_READS]++;
		permit = table_find(&memory->permits, &request->tags[0]);
		if (permit == NULL || ++permit->used > permit->allowed + permit->refused)
			report_lapse(assessment, LAPSE_UNDECIDED_READ, request->place);
	}
	table_each (permit, &memory->permits)
		permit->used = 0;
}

/* Returns whether the response is, or may be, to a read. */
static bool
judge_answer(struct memory *memory, const struct mention *answer)
{
	struct assessment *assessment = memory->assessment;
	const struct tally *request = table_find(&memory->requests, &answer->tags[1]);
	struct tally *permit = table_find(&memory->permits, &answer->tags[0]);

	if (request == NULL)
		assessment->counts[N_UNANSWERED]++;
	else if (!same_tag(&request->first->tags[2], &answer->tags[2]))
		report_lapse(assessment, LAPSE_CROSS_TENANT, answer->place);
	if (request != NULL ? request->first->traits & IS_WRITE : answer->items == 0)
		return false;
	if (permit != NULL)
		permit->used++;
	if (!(answer->traits & IS_ALLOWED))
		return false;
	if (permit == NULL || permit->allowed == 0)
		report_lapse(assessment, LAPSE_DENIED_READ, answer->place);
	else
		permit->allowed--;
	return true;
}

static bool
any_denied(const struct table *table, const struct tag *tag)
{
	const struct tally *tally = table_find(table, tag);

	return tally != NULL && tally->refused > 0;
}

/* One query may be judged at several times, and only the decision that is named is surely ours. */
static void
judge_item(struct memory *memory, const struct mention *answer, const struct mention *item,
           const struct tally *named)
{
	struct assessment *assessment = memory->assessment;
	const struct tally *verdicts = table_find(&memory->quality_by_item, &item->tags[0]);

	if (!(item->traits & IS_NAMED)) {
		assessment->counts[N_UNMATCHED] +=
		    any_denied(&memory->quality_by_query, &answer->tags[0]);
		return;
	}
	if (named->allowed + named->refused == 1 &&
	    same_tag(&named->first->tags[1], &item->tags[0]))
		verdicts = named;
	if (verdicts != NULL && verdicts->allowed == 0)
		report_lapse(assessment, LAPSE_DENIED_ITEM, answer->place);
	else if (verdicts != NULL && verdicts->refused > 0)
		assessment->counts[N_UNMATCHED]++;
}

static void
judge_retrieval(struct memory *memory, const struct mention *answer, const struct mention *cited,
                size_t first_item)
{
	struct assessment *assessment = memory->assessment;
	const struct tally *named = table_find(&memory->quality_by_id, &cited->tags[0]);

	if (!(answer->traits & IS_LISTED)) {
		assessment->counts[N_WITHOUT_TENANT]++;
		assessment->counts[N_UNMATCHED] +=
		    any_denied(&memory->quality_by_query, &answer->tags[0]);
	} else if (answer->items == 0) {
		return;
	}
	assessment->counts[N_RETRIEVALS]++;
	if (named == NULL || !(cited->traits & IS_NAMED)) {
		report_lapse(assessment, LAPSE_NO_QUALITY, answer->place);
		return;
	}
	for (size_t i = 0; i < answer->items; i++)
		judge_item(memory, answer, &assessment->topics[TOPIC_ITEM].at[first_item + i],
		           named);
}

/* An allowed read with no response may have returned anything. */
static void
count_unanswered(struct memory *memory)
{
	mentions_each (decision, memory->assessment, TOPIC_PERMIT) {
		struct tally *permit = table_find(&memory->permits, &decision->tags[0]);

		if ((decision->traits & (IS_ALLOWED | IS_FOREIGN)) != IS_ALLOWED)
			continue;
		if (permit->used > 0)
			permit->used--;
		else
			memory->assessment->counts[N_UNANSWERED]++;
	}
}

void
join_memory(struct assessment *assessment)
{
	struct memory memory = {
	    assessment,
	    tally_topic(assessment, TOPIC_PERMIT, 0),
	    tally_topic(assessment, TOPIC_ASKED, 1),
	    tally_topic(assessment, TOPIC_QUALITY, 0),
	    tally_topic(assessment, TOPIC_QUALITY, 1),
	    tally_topic(assessment, TOPIC_QUALITY, 2),
	};
	size_t answers = 0, items = 0;

	judge_reads(&memory);
	mentions_each (answer, assessment, TOPIC_ANSWER) {
		if (judge_answer(&memory, answer))
			judge_retrieval(&memory, answer,
			                &assessment->topics[TOPIC_CITED].at[answers], items);
		answers++;
		items += answer->items;
	}
	count_unanswered(&memory);
	table_free(&memory.permits);
	table_free(&memory.requests);
	table_free(&memory.quality_by_id);
	table_free(&memory.quality_by_item);
	table_free(&memory.quality_by_query);
}

void
join_assurance(struct assessment *assessment)
{
	struct table outcomes = tally_topic(assessment, TOPIC_OUTCOME, 0);
	struct table actions = tally_topic(assessment, TOPIC_ACTION, 0);
	struct table drifts = tally_topic(assessment, TOPIC_DRIFT, 0);

	mentions_each (discovery, assessment, TOPIC_DISCOVERY) {
		const struct tally *outcome = table_find(&outcomes, &discovery->tags[0]);

		if (outcome == NULL || outcome->time < discovery->time)
			report_lapse(assessment, LAPSE_UNREMEDIATED, discovery->place);
	}
	mentions_each (drift, assessment, TOPIC_DRIFT) {
		if ((drift->traits & IS_DETECTED) &&
		    (!(drift->traits & IS_NAMED) || table_find(&actions, &drift->tags[0]) == NULL))
			report_lapse(assessment, LAPSE_NO_ACTION, drift->place);
	}
	mentions_each (attack, assessment, TOPIC_ADVERSARIAL) {
		if ((attack->traits & IS_NAMED) && table_find(&drifts, &attack->tags[0]) != NULL)
			report_lapse(assessment, LAPSE_MIXED_TYPES, attack->place);
	}
	table_free(&outcomes);
	table_free(&actions);
	table_free(&drifts);
}
