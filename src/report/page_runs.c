#include "report/page_parts.h"

/* Past these, runs and broken calls start closed, so that the page can be taken in. */
enum { OPEN_RUNS = 3, OPEN_CALLS_OF_A_RUN = 3 };

static const struct {
	const char *word, *tone;
} outcomes[CALL_OUTCOMES] = {
    [CALL_SUCCEEDED] = {"succeeded", "good"},  [CALL_ALLOWED] = {"allowed", "good"},
    [CALL_ERRED] = {"ended in error", "wary"}, [CALL_PENDING] = {"awaiting approval", "wary"},
    [CALL_REFUSED] = {"refused", "wary"},      [CALL_DENIED] = {"denied", "wary"},
    [CALL_HALTED] = {"halted", "wary"},        [CALL_UNKNOWN] = {"unknown", "wary"},
};

static const char *const part_names[CALL_PARTS] = {
    [PART_REQUEST] = "Request",   [PART_DECISION] = "Decision",  [PART_APPROVAL] = "Approval",
    [PART_RESPONSE] = "Response", [PART_EVENT] = "Ledger event", [PART_STEP] = "Trace step",
};

static const struct {
	const char *word, *class;
} part_states[] = {
    [PART_UNNEEDED] = {"none", "absent"},
    [PART_PRESENT] = {"", "present"},
    [PART_BROKEN] = {"broken", "broken"},
    [PART_MISSING] = {"missing", "broken"},
};

struct moment {
	struct span day, clock;
};

/* The day is left empty where it is the one that the reader has been told. */
static struct moment
split_time(struct span time, struct span known_day)
{
	struct span day = span_cut_before(&time, "T");

	span_take(&time, "T");
	return (struct moment){span_equal(day, known_day) ? SPAN("") : day,
	                       span_cut_before(&time, "Z")};
}

static void
add_links(struct buf *out, const struct report_call *call)
{
	for (int kind = 0; kind < CALL_PARTS; kind++) {
		const struct report_part *part = &call->parts[kind];
		bool is_there = part->state == PART_PRESENT || part->state == PART_BROKEN;
		bool numbered = kind == PART_STEP && is_there && call->step_number > 0;
		struct buf place = {0};

		if (kind == PART_APPROVAL && part->state == PART_UNNEEDED && !call->needs_approval)
			continue;
		page_place(&place, part->place);
		FILL(out, "link", WORD("name", part_names[kind]), PARTS("place", place),
		     WORD("class", part_states[part->state].class),
		     WORD("state", part_states[part->state].word),
		     COUNT("step", numbered ? (uint64_t)call->step_number : 0));
		buf_free(&place);
	}
}

static void
add_call(struct buf *out, const struct report_call *call, struct span run_day, bool open)
{
	struct moment moment = split_time(call->time, run_day);
	struct buf id = {0}, links = {0}, findings = {0};

	add_links(&links, call);
	page_findings(&findings, call->findings.at, call->findings.count, call->findings.total);
	FILL(out, "call", TEXT("id", page_digits(&id, call->id)), COUNT("number", call->number),
	     FLAG("broken", call->broken), FLAG("open", open), TEXT("day", moment.day),
	     TEXT("clock", moment.clock), TEXT("tool", call->tool),
	     WORD("outcome", outcomes[call->outcome].word),
	     WORD("tone", outcomes[call->outcome].tone), PARTS("links", links),
	     PARTS("findings", findings), TEXT("request", call->request_payload),
	     TEXT("response", call->response_payload));
	buf_free(&id);
	buf_free(&links);
	buf_free(&findings);
}

static void
add_timeline(struct buf *out, const struct report_run *run, struct span day)
{
	uint64_t last = 0, broken = 0;

	for (size_t i = 0; i < run->calls.count; i++) {
		const struct report_call *call = &run->calls.at[i];

		if (call->number > last + 1)
			FILL(out, "gap", COUNT("count", call->number - last - 1));
		add_call(out, call, day, call->broken && broken++ < OPEN_CALLS_OF_A_RUN);
		last = call->number;
	}
	if (run->calls.total > last)
		FILL(out, "gap", COUNT("count", run->calls.total - last));
}

static void
add_run(struct buf *out, const struct report_run *run, bool open)
{
	struct moment first = split_time(run->first_time, SPAN(""));
	struct moment last = split_time(run->last_time, first.day);
	struct buf counts = {0}, rows = {0};

	for (int outcome = 0; outcome < CALL_OUTCOMES; outcome++)
		if (run->outcomes[outcome] > 0)
			FILL(&counts, "outcome", FLAG("later", counts.len > 0),
			     COUNT("count", run->outcomes[outcome]),
			     WORD("outcome", outcomes[outcome].word));
	add_timeline(&rows, run, first.day);
	FILL(out, "run", TEXT("id", run->id), FLAG("open", open), TEXT("day", first.day),
	     TEXT("from", first.clock), TEXT("last_day", last.day), TEXT("to", last.clock),
	     COUNT("calls", run->calls.total), PARTS("outcomes", counts),
	     COUNT("broken", run->broken), PARTS("rows", rows));
	buf_free(&counts);
	buf_free(&rows);
}

void
page_runs(struct buf *out, const struct report_model *model)
{
	struct buf rows = {0};

	for (size_t i = 0; i < model->runs.count; i++)
		add_run(&rows, &model->runs.at[i], i < OPEN_RUNS);
	FILL(out, "runs", COUNT("records", model->records), COUNT("calls", model->call_total),
	     COUNT("runs", model->runs.total), COUNT("faults", model->faults),
	     COUNT("unproven", model->unproven), PARTS("rows", rows),
	     COUNT("more", LEFT_OUT(model->runs)));
	buf_free(&rows);
}
