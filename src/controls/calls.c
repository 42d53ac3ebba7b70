/* The checks that judge the calls which link has joined. */
#include "controls/assess.h"

enum { BREAKER_GRACE_MICROSECONDS = 5000000 };

/* Identical requests differ only in their places, and those on one line not even in that. */
struct spent {
	struct spent_key {
		struct tag call;
		struct link_place place;
	} key;
	uint64_t harmless, allowed;
	bool is_side_effect, is_certain;
};

/* gate-python writes 0 for budgets that are not kept, so a 0 counts only for one the run uses. */
static void
index_budgets(struct assessment *assessment)
{
	struct table runs = TABLE_OF(struct tally, tag);

	mentions_each (request, assessment, TOPIC_BUDGETED)
		((struct tally *)table_add(&runs, &request->tags[0], NULL))->used |= request->items;
	mentions_each (request, assessment, TOPIC_EXHAUSTED) {
		const struct tally *run = table_find(&runs, &request->tags[1]);
		struct spent *spent =
		    table_add(&assessment->exhausted,
		              &(struct spent_key){request->tags[0], request->place}, NULL);

		spent->is_side_effect |= (request->traits & IS_SIDE_EFFECT) != 0;
		spent->is_certain |= run != NULL && (run->used & request->items) != 0;
	}
	table_free(&runs);
}

void
judge_calls_begin(struct assessment *assessment)
{
	assessment->high_impact = tally_topic(assessment, TOPIC_HIGH_IMPACT, 0);
	assessment->unsigned_calls = tally_topic(assessment, TOPIC_UNSIGNED, 0);
	assessment->stopped = (struct table)TABLE_OF(struct tally, tag);
	assessment->exhausted = (struct table)TABLE_OF(struct spent, key);
	mentions_each (breaker, assessment, TOPIC_BREAKER) {
		bool added;
		struct tally *run = table_add(&assessment->stopped, &breaker->tags[1], &added);

		if (added || breaker->time < run->time)
			run->time = breaker->time;
	}
	index_budgets(assessment);
}

/* A check cannot pass on a call whose records disagree. A missing step is the replay's concern. */
static void
lean_on(struct assessment *assessment, enum criterion criterion, const struct linked_call *call)
{
	struct link_place place = call->parts[PART_DECISION];
	struct finding finding =
	    finding_broken("gate.controls.broken-call",
	                   SPAN("the records of the decision's call do not join up: see Check12"),
	                   place.file, place.line);

	if (call->broken != 0 &&
	    (call->broken != 1U << PART_EVENT || call->missing != 1U << PART_STEP))
		sample_add(&assessment->rows[criterion].doubts, &finding);
}

static bool
has_part(const struct linked_call *call, enum call_part part)
{
	return call->parts[part].file != NULL;
}

static void
judge_parts(struct assessment *assessment, const struct linked_call *call)
{
	bool may_wait = call->needs_approval && assessment->counts[N_TRACES] > 0;

	assessment->counts[N_WITHOUT_REQUEST] += !has_part(call, PART_REQUEST);
	if (has_part(call, PART_STEP) || may_wait)
		return;
	assessment->counts[N_WITHOUT_STEP]++;
	if (!assessment->rows[ON_REPLAY].has_link_fault)
		report_lapse(assessment, LAPSE_NO_TRACE, call->parts[PART_DECISION]);
}

static void
judge_budget(struct assessment *assessment, const struct linked_call *call,
             const struct mention *decision)
{
	struct spent *spent =
	    table_find(&assessment->exhausted,
	               &(struct spent_key){decision->tags[2], call->parts[PART_REQUEST]});
	bool harmful =
	    (decision->traits & IS_ALLOWED) &&
	    ((decision->traits & IS_SIDE_EFFECT) || (spent != NULL && spent->is_side_effect));

	if (spent == NULL && !(decision->traits & IS_OVER_BUDGET))
		return;
	assessment->counts[N_EXHAUSTED] += (decision->traits & IS_OVER_BUDGET) || spent->is_certain;
	lean_on(assessment, ON_BUDGETS, call);
	if (harmful && (decision->traits & IS_OVER_BUDGET)) {
		report_lapse(assessment, LAPSE_OVER_BUDGET, decision->place);
		harmful = false;
	}
	if (spent != NULL)
		*(harmful ? &spent->allowed : &spent->harmless) += 1;
}

static bool
is_late(const struct tally *run, int64_t time)
{
	return run->time != UNTIMED && time > run->time + BREAKER_GRACE_MICROSECONDS;
}

/* A tool call is judged by its response. A write to memory has none that states a time. */
static void
judge_stopped_run(struct assessment *assessment, const struct linked_call *call,
                  const struct mention *decision)
{
	const struct tally *run = table_find(&assessment->stopped, &decision->tags[1]);

	if (run == NULL)
		return;
	lean_on(assessment, ON_BREAKERS, call);
	if (!(decision->traits & IS_ALLOWED) || !(decision->traits & IS_SIDE_EFFECT))
		return;
	if (call->is_tool_call)
		assessment->counts[N_UNTIMED] +=
		    !has_part(call, PART_RESPONSE) && !call->is_pending;
	else if (is_late(run, decision->time))
		report_lapse(assessment, LAPSE_AFTER_BREAKER, decision->place);
}

static void
judge_signature(struct assessment *assessment, const struct linked_call *call,
                const struct mention *decision)
{
	if (!(decision->traits & IS_HIGH_IMPACT) &&
	    table_find(&assessment->high_impact, &decision->tags[2]) == NULL)
		return;
	assessment->counts[N_HIGH_IMPACT]++;
	lean_on(assessment, ON_SIGNED_CALLS, call);
	if ((call->missing & 1U << PART_EVENT) ||
	    table_find(&assessment->unsigned_calls, &decision->tags[0]) != NULL)
		report_lapse(assessment, LAPSE_UNSIGNED_CALL, decision->place);
}

void
judge_call(void *context, const struct linked_call *call)
{
	struct assessment *assessment = context;
	const struct mentions *decisions = &assessment->topics[TOPIC_DECISION];

	if (call->ordinal >= decisions->count ||
	    decisions->at[call->ordinal].place.line != call->parts[PART_DECISION].line)
		die("%s: cannot tell which record is a call's decision",
		    call->parts[PART_DECISION].file);
	const struct mention *decision = &decisions->at[call->ordinal];
	bool allowed = decision->traits & IS_ALLOWED;

	if (decision->traits & IS_FOREIGN)
		return;
	judge_budget(assessment, call, decision);
	judge_stopped_run(assessment, call, decision);
	if (!call->is_tool_call)
		return;
	judge_parts(assessment, call);
	if (allowed)
		judge_signature(assessment, call, decision);
	if (!allowed && (decision->traits & IS_INVALID)) {
		assessment->counts[N_SCHEMA_REFUSALS]++;
		lean_on(assessment, ON_SCHEMAS, call);
	}
	if (allowed && call->needs_approval) {
		assessment->counts[N_SUPERVISED]++;
		lean_on(assessment, ON_APPROVALS, call);
	}
}

static void
judge_successes(struct assessment *assessment)
{
	struct table decisions = tally_topic(assessment, TOPIC_DECISION, 0);
	const struct tally *run;

	table_each (run, &assessment->stopped)
		assessment->counts[N_UNTIMED] += run->time == UNTIMED;
	mentions_each (success, assessment, TOPIC_SUCCESS) {
		const struct tally *decision = table_find(&decisions, &success->tags[0]);

		run = table_find(&assessment->stopped, &success->tags[1]);
		if (run != NULL && is_late(run, success->time) &&
		    (decision == NULL || (decision->first->traits & IS_SIDE_EFFECT)))
			report_lapse(assessment, LAPSE_AFTER_BREAKER, success->place);
	}
	table_free(&decisions);
}

void
judge_calls_end(struct assessment *assessment)
{
	mentions_each (request, assessment, TOPIC_EXHAUSTED) {
		struct spent *spent = table_find(
		    &assessment->exhausted, &(struct spent_key){request->tags[0], request->place});

		if (spent->harmless > 0) {
			spent->harmless--;
		} else if (spent->allowed > 0 && spent->is_certain) {
			spent->allowed--;
			report_lapse(assessment, LAPSE_OVER_BUDGET, request->place);
		} else {
			assessment->counts[N_UNCLEAR]++;
		}
	}
	assessment->counts[N_BREAKERS] = assessment->stopped.count;
	if (assessment->stopped.count > 0)
		judge_successes(assessment);
	table_free(&assessment->stopped);
	table_free(&assessment->exhausted);
	table_free(&assessment->high_impact);
	table_free(&assessment->unsigned_calls);
}
