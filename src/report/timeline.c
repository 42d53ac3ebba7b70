#include <stdlib.h>
#include <time.h>

#include "base/memory.h"
#include "base/text.h"
#include "report/timeline.h"

enum { MICROSECONDS = 1000000 };

struct line {
	uint64_t key;
	size_t call; /* the id of a listed call with a record here, other than its trace */
	bool shared, blamed, is_trace;
};

struct run_tally {
	uint32_t outcomes[CALL_OUTCOMES], broken, total;
	uint32_t slot; /* among the model's runs, from 1; or 0 */
	bool troubled;
	int64_t first_time, last_time;
};

struct candidate {
	struct linked_call call;
	enum call_outcome outcome;
	uint32_t slot;
	int64_t time;
};

void
timeline_begin(struct timeline *timeline, struct report_model *model, struct calls *calls)
{
	*timeline =
	    (struct timeline){.model = model, .calls = calls, .lines = TABLE_OF(struct line, key)};
	for (enum urgency urgency = 0; urgency < URGENCIES; urgency++)
		timeline->candidates[urgency] =
		    store_array(calls->store, REPORT_CALLS, sizeof(struct candidate));
}

static struct line *
add_line(struct timeline *timeline, const char *file, uint64_t line)
{
	return table_add(&timeline->lines, &(uint64_t){place_key(span_of(file), line)}, NULL);
}

static const struct line *
find_line(const struct timeline *timeline, struct span file, uint64_t number)
{
	const struct line *line =
	    table_find(&timeline->lines, &(uint64_t){place_key(file, number)});

	return line != NULL && !line->shared ? line : NULL;
}

void
timeline_share_line(struct timeline *timeline, const char *file, uint64_t line)
{
	add_line(timeline, file, line)->shared = true;
}

void
timeline_blame_line(struct timeline *timeline, const char *file, uint64_t line)
{
	add_line(timeline, file, line)->blamed = true;
}

/* A trace belongs to all of a run's calls, so a fault in it is not laid at the door of each. */
static unsigned
blamed_parts(const struct timeline *timeline, const struct linked_call *call)
{
	unsigned parts = 0;

	for (enum call_part part = 0; part < PART_STEP && timeline->lines.count > 0; part++) {
		struct link_place place = call->parts[part];
		const struct line *line = place.file != NULL
		                              ? find_line(timeline, span_of(place.file), place.line)
		                              : NULL;

		if (line != NULL && line->blamed)
			parts |= 1U << part;
	}
	return parts;
}

static enum urgency
urgency_of(enum call_outcome outcome, bool broken)
{
	if (broken)
		return URGENCY_BROKEN;
	if (outcome >= CALL_REFUSED)
		return URGENCY_STOPPED;
	return outcome >= CALL_ERRED ? URGENCY_UNFINISHED : URGENCY_NONE;
}

static void
tally(struct run_tally *run, int64_t time, enum call_outcome outcome, bool broken)
{
	if (run->total++ == 0 || run->first_time == NO_TIME)
		run->first_time = run->last_time = time;
	if (time < run->first_time)
		run->first_time = time;
	if (time > run->last_time && time != NO_TIME)
		run->last_time = time;
	run->outcomes[outcome]++;
	run->broken += broken;
}

void
timeline_add(struct timeline *timeline, const struct linked_call *call)
{
	struct report_model *model = timeline->model;
	struct calls *calls = timeline->calls;

	if (!call->is_tool_call || call->ordinal >= calls->count)
		return;
	if (timeline->runs == NULL)
		timeline->runs = xcalloc(calls->runs.numbers.count, sizeof *timeline->runs);

	struct decision *decision = &calls->decisions[call->ordinal];
	struct run_tally *run = &timeline->runs[decision->run];
	struct candidate candidate = {*call, calls_outcome(calls, call), 0, decision->time};

	candidate.call.broken |= blamed_parts(timeline, call);
	bool broken = (candidate.call.broken | call->missing) != 0;
	enum urgency urgency = urgency_of(candidate.outcome, broken);

	decision->is_call = true;
	model->runs.total += run->total == 0;
	model->call_total++;
	model->outcomes[candidate.outcome]++;
	model->broken_calls += broken;
	tally(run, decision->time, candidate.outcome, broken);
	if (urgency == URGENCY_NONE && run->troubled &&
	    timeline->counts[URGENCY_NEARBY] < REPORT_CALLS)
		urgency = URGENCY_NEARBY;
	if (timeline->counts[urgency] == REPORT_CALLS)
		return;
	run->troubled |= urgency < URGENCY_NEARBY;
	timeline->candidates[urgency][timeline->counts[urgency]++] = candidate;
}

static struct span
store_time(struct store *store, int64_t microseconds)
{
	time_t seconds = (time_t)(microseconds / MICROSECONDS - (microseconds % MICROSECONDS < 0));
	char text[REPORT_NAME_BYTES];
	struct tm parts;

	if (microseconds == NO_TIME || gmtime_r(&seconds, &parts) == NULL)
		return SPAN("");
	size_t len = strftime(text, sizeof text, "%Y-%m-%dT%H:%M:%SZ", &parts);

	return store_text(store, (struct span){text, len}, sizeof text);
}

/* A run's slot, given it now if it has none and there is room; else 0. */
static uint32_t
admit_run(struct timeline *timeline, uint32_t number)
{
	struct report_model *model = timeline->model;
	struct store *store = timeline->calls->store;
	struct run_tally *counted = &timeline->runs[number];

	if (counted->slot > 0 || model->runs.count == REPORT_RUNS)
		return counted->slot;
	struct report_run *run = &model->runs.at[model->runs.count++];

	run->id = timeline->calls->runs.at[number];
	run->first_time = store_time(store, counted->first_time);
	run->last_time = store_time(store, counted->last_time);
	run->broken = counted->broken;
	run->calls.total = counted->total;
	for (enum call_outcome outcome = 0; outcome < CALL_OUTCOMES; outcome++)
		run->outcomes[outcome] = counted->outcomes[outcome];
	return counted->slot = (uint32_t)model->runs.count;
}

static size_t
choose(struct timeline *timeline, struct candidate *chosen)
{
	size_t count = 0;

	for (enum urgency urgency = 0; urgency < URGENCIES; urgency++) {
		for (size_t i = 0; i < timeline->counts[urgency] && count < REPORT_CALLS; i++) {
			struct candidate candidate = timeline->candidates[urgency][i];

			candidate.slot = admit_run(
			    timeline, timeline->calls->decisions[candidate.call.ordinal].run);
			if (candidate.slot > 0)
				chosen[count++] = candidate;
		}
	}
	return count;
}

static int
compare_candidates(const void *a, const void *b)
{
	const struct candidate *x = a, *y = b;

	if (x->slot != y->slot)
		return x->slot < y->slot ? -1 : 1;
	if (x->time != y->time)
		return x->time < y->time ? -1 : 1;
	return (x->call.ordinal > y->call.ordinal) - (x->call.ordinal < y->call.ordinal);
}

static void
describe(struct timeline *timeline, const struct candidate *chosen, struct report_call *shown)
{
	const struct linked_call *call = &chosen->call;
	struct calls *calls = timeline->calls;

	shown->time = store_time(calls->store, chosen->time);
	shown->tool = calls->tools.at[calls->decisions[call->ordinal].tool];
	shown->outcome = chosen->outcome;
	shown->broken = (call->broken | call->missing) != 0;
	shown->needs_approval = call->needs_approval;
	shown->step_number = call->step_number;
	shown->findings.at =
	    store_array(calls->store, REPORT_CALL_FINDINGS, sizeof *shown->findings.at);
	shown->request_payload = calls_payload(calls, call, PART_REQUEST);
	shown->response_payload = calls_payload(calls, call, PART_RESPONSE);
	for (enum call_part part = 0; part < CALL_PARTS; part++) {
		struct link_place place = call->parts[part];

		shown->parts[part].place = store_place(calls->store, place.file, place.line);
		shown->parts[part].state = call->missing & 1U << part  ? PART_MISSING
		                           : call->broken & 1U << part ? PART_BROKEN
		                           : place.file != NULL        ? PART_PRESENT
		                                                       : PART_UNNEEDED;
		if (place.file != NULL && part != PART_STEP)
			add_line(timeline, place.file, place.line)->call = shown->id;
	}
}

/* Each call adds one to the number of the first listed call of its run that is not before it. */
static void
number_calls(struct timeline *timeline, const struct candidate *chosen, size_t count)
{
	const struct calls *calls = timeline->calls;

	for (size_t ordinal = 0; ordinal < calls->count; ordinal++) {
		const struct decision *decision = &calls->decisions[ordinal];
		uint32_t slot = decision->is_call ? timeline->runs[decision->run].slot : 0;
		size_t low = 0, high = count;

		if (slot == 0)
			continue;
		struct candidate call = {
		    .call.ordinal = ordinal, .slot = slot, .time = decision->time};

		while (low < high) {
			size_t middle = (low + high) / 2;

			if (compare_candidates(&chosen[middle], &call) < 0)
				low = middle + 1;
			else
				high = middle;
		}
		if (low < count && chosen[low].slot == slot)
			timeline->listed[low].number++;
	}
	for (size_t i = 1; i < count; i++)
		if (chosen[i].slot == chosen[i - 1].slot)
			timeline->listed[i].number += timeline->listed[i - 1].number;
}

void
timeline_finish(struct timeline *timeline)
{
	struct report_model *model = timeline->model;
	struct store *store = timeline->calls->store;

	model->runs.at = store_array(store, REPORT_RUNS, sizeof *model->runs.at);
	timeline->chosen = store_array(store, REPORT_CALLS, sizeof *timeline->chosen);
	size_t count = choose(timeline, timeline->chosen);

	qsort(timeline->chosen, count, sizeof *timeline->chosen, compare_candidates);
	model->calls_listed = count;
	timeline->listed = store_array(store, count, sizeof *timeline->listed);
	for (size_t i = 0; i < count; i++) {
		struct report_run *run = &model->runs.at[timeline->chosen[i].slot - 1];

		if (run->calls.count++ == 0)
			run->calls.at = &timeline->listed[i];
		timeline->listed[i].id = i + 1;
		describe(timeline, &timeline->chosen[i], &timeline->listed[i]);
		if (timeline->chosen[i].call.parts[PART_STEP].file != NULL) {
			struct link_place trace = timeline->chosen[i].call.parts[PART_STEP];

			add_line(timeline, trace.file, trace.line)->is_trace = true;
		}
	}
	number_calls(timeline, timeline->chosen, count);
}

/* The number after the first "step " in a message, or -1. */
static int64_t
step_named(struct span message)
{
	const char *word = memmem(message.at, message.len, "step ", strlen("step "));
	int64_t number = 0;

	if (word == NULL)
		return -1;
	span_cut(&message, (size_t)(word - message.at) + strlen("step "));
	struct span digits = span_cut_among(&message, ASCII_DIGITS);

	for (size_t i = 0; i < digits.len && number < INT32_MAX; i++)
		number = number * 10 + (digits.at[i] - '0');
	return digits.len > 0 ? number : -1;
}

static size_t
call_of_step(const struct timeline *timeline, const struct report_finding *finding)
{
	int64_t number = step_named(finding->message);

	for (size_t i = 0; i < timeline->model->calls_listed; i++) {
		const struct linked_call *call = &timeline->chosen[i].call;
		struct link_place trace = call->parts[PART_STEP];

		if (call->step_number == number && trace.line == finding->place.line &&
		    trace.file != NULL && span_is(finding->place.file, trace.file))
			return i + 1;
	}
	return 0;
}

size_t
timeline_attach(void *context, const struct report_finding *finding)
{
	struct timeline *timeline = context;
	const struct line *line = find_line(timeline, finding->place.file, finding->place.line);
	size_t id = line == NULL     ? 0
	            : line->is_trace ? call_of_step(timeline, finding)
	                             : line->call;

	if (id == 0)
		return 0;
	struct report_call *call = &timeline->listed[id - 1];

	if (call->findings.total++ < REPORT_CALL_FINDINGS) {
		call->findings.at[call->findings.count] =
		    store_finding(timeline->calls->store, *finding);
		call->findings.at[call->findings.count++].call = id;
	}
	return id;
}

void
timeline_free(struct timeline *timeline)
{
	table_free(&timeline->lines);
	free(timeline->runs);
}
