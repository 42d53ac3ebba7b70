#include <inttypes.h>

#include "base/text.h"
#include "report/gather.h"
#include "report/sort.h"
#include "report/stated.h"
#include "report/timeline.h"

struct gathering {
	struct report *report;
	struct examination examination;
	struct log log;
	struct stated stated;
	struct calls calls;
	struct timeline timeline;

	struct report_input input;  /* that is being read */
	uint64_t values, last_line; /* of that input */
	struct json_parser parser;
	const struct json *result; /* that is being judged */
	struct buf trouble;        /* the first thing that kept some input from being used */
};

/* A result may be sealed into a ledger, and is then both. */
static bool
is_evidence(const struct json *value)
{
	return json_get(value, "hash_chain") != NULL || sort_of(value) == SORT_RECORD;
}

static bool
is_array_element(const struct json *value)
{
	const char *after = value->text + value->len;

	while (json_is_space(*after))
		after++;
	return *after == ',' || *after == ']';
}

/* The note is the sort, and then a call's details, or the value's text and any judgement of it. */
static int
each(struct record *record)
{
	const struct gathering *gathering = record->context;
	struct judge_scratch *scratch = record->scratch;
	enum sort sort = sort_of(record->value);

	buf_char(record->out, (char)sort);
	if (sort == SORT_RECORD) {
		calls_each(&gathering->calls, record, &scratch->text);
		return 0;
	}
	buf_pack(record->out, sort == SORT_OTHER ? SPAN("null") : json_spelling(record->value));
	if (sort != SORT_RESULT && sort != SORT_OTHER)
		return 0;
	/* To gate-reduce an array is no result, whatever it holds. */
	if (is_array_element(record->value))
		record->value = NULL;
	verdict_judge(&gathering->report->verdict, record, scratch);
	return 0;
}

static void
observe(void *context, const struct outcome *outcome)
{
	struct gathering *gathering = context;

	stated_failures(&gathering->stated, outcome);
	if (gathering->result != NULL)
		stated_result(&gathering->stated, gathering->result, outcome);
	gathering->result = NULL;
}

static void
note_trouble(struct gathering *gathering, const struct fault *fault)
{
	if (gathering->trouble.len == 0)
		fault_describe(&gathering->trouble, fault);
}

static int
take_stated(struct gathering *gathering, enum sort sort, struct note *note)
{
	struct report_input *input = &gathering->input;
	const struct json *value =
	    json_parse(&gathering->parser, span_unpack(&note->bytes), note->fault);

	if (value == NULL)
		return -1;
	if (sort == SORT_VIOLATION) {
		input->violations++;
		stated_violation(&gathering->stated, value);
	} else if (sort == SORT_POLICY_RESULT) {
		input->violations += json_count(json_get(value, "policy_violations"));
		stated_policy_result(&gathering->stated, value);
	} else if (sort == SORT_CHECK) {
		input->checks++;
		stated_check(&gathering->stated, value);
	} else if (sort == SORT_RESULT) {
		input->results++;
		gathering->result = value;
	} else if (input->others++ == 0) {
		note_trouble(gathering,
		             &(struct fault){.file = note->file,
		                             .line = note->line,
		                             .cause = "not a result, violation, assessment or GATE "
		                                      "record (gate-normalize reads events)"});
	}
	return note->bytes.len > 0 ? verdict_take(&gathering->report->verdict, note) : 0;
}

static int
take(struct note *note)
{
	struct gathering *gathering = note->context;
	enum sort sort = (enum sort) * span_cut(&note->bytes, 1).at;

	gathering->values++;
	if (note->line == gathering->last_line)
		timeline_share_line(&gathering->timeline, note->file, note->line);
	gathering->last_line = note->line;
	if (sort != SORT_RECORD)
		return take_stated(gathering, sort, note);
	gathering->input.records++;
	calls_take(&gathering->calls, note);
	return 0;
}

static int
answer(struct note *question, struct buf *out)
{
	struct gathering *gathering = question->context;

	return verdict_answer(&gathering->report->verdict, question, out);
}

static void
found(void *context, enum check check, const struct finding *finding)
{
	struct gathering *gathering = context;

	gathering->report->model.faults += finding->broken;
	if (finding->broken && finding->file != NULL && check != CHECK_LINKS)
		timeline_blame_line(&gathering->timeline, finding->file, finding->line);
	log_add(&gathering->log, TOLD_AFRESH,
	        (struct report_finding){
	            .policy = finding->policy,
	            .severity = finding->severity,
	            .message = finding->message,
	            .place = {span_of(finding->file != NULL ? finding->file : ""), finding->line},
	            .broken = finding->broken,
	        });
}

static void
joined(void *context, const struct linked_call *call)
{
	timeline_add(&((struct gathering *)context)->timeline, call);
}

/* The loop ends no file that it fails on, and no checker may take the next for more of it. */
static void
abandon_file(const struct stream *stream, const char *file, uint64_t lines)
{
	const uint64_t tally[STREAM_TALLIES] = {[STREAM_TALLY_LINES] = lines};
	struct fault ignored = {0};

	for (size_t i = 0; i < STREAM_MAX_STAGES; i++)
		if (stream->stages[i].file_end != NULL)
			stream->stages[i].file_end(stream->stages[i].context, file, tally,
			                           &ignored);
}

/* Each file has a run of its own, so that one that is cut or absent hides none after it. */
static void
read_file(struct gathering *gathering, struct stream stream, char **name)
{
	struct report *report = gathering->report;
	struct report_model *model = &report->model;
	struct fault fault = {.file = *name, .cause = "it is empty (--allow-empty accepts that)"};
	struct fault unread;

	gathering->input = (struct report_input){0};
	gathering->values = gathering->last_line = 0;
	stream.files = (struct arguments){name, 1};
	if (stream_run(&stream, &unread) < 0) {
		gathering->result = NULL;
		note_trouble(gathering, &unread);
		verdict_add_unread(&report->verdict, *name, &unread);
		abandon_file(&stream, *name, gathering->last_line);
	} else if (gathering->values == 0 && !report->given.allow_empty) {
		note_trouble(gathering, &fault);
		verdict_add_empty(&report->verdict, *name);
	}
	model->records += gathering->input.records;
	if (model->inputs.total++ < REPORT_INPUTS) {
		gathering->input.file = store_place(&report->store, *name, 0).file;
		model->inputs.at[model->inputs.count++] = gathering->input;
	}
}

static void
describe_ledger(struct report *report, const struct examination *examination)
{
	const struct ledger_summary *summary = &examination->ledger;
	struct report_ledger *ledger = &report->model.ledger;

	ledger->faults = examination->findings[CHECK_LEDGER];
	ledger->state = ledger->faults > 0    ? LEDGER_BROKEN
	                : summary->events > 0 ? LEDGER_HOLDS
	                                      : LEDGER_ABSENT;
	ledger->events = summary->events;
	ledger->signed_events = summary->signed_events;
	ledger->anchors = examination->anchors;
	ledger->heads.total = summary->heads.count;
	ledger->heads.at = store_array(&report->store, REPORT_HEADS, sizeof *ledger->heads.at);
	for (size_t i = 0; i < summary->heads.count && i < REPORT_HEADS; i++) {
		char *text = store_array(&report->store, DIGEST_TEXT_LEN, 1);

		digest_spell(text, &summary->heads.at[i]);
		ledger->heads.at[ledger->heads.count++] = (struct span){text, DIGEST_TEXT_LEN};
	}
}

static void
describe_verdict(struct report *report)
{
	struct report_model *model = &report->model;
	const struct verdict *verdict = &report->verdict;

	if (model->results.total == 0) {
		model->failures.count = 0;
		model->failures.total = 0;
		return;
	}
	model->verdict = verdict_passes(verdict) ? REPORT_PASS : REPORT_FAIL;
	model->reason = store_text(&report->store, buf_view(&verdict->reason),
	                           4 * (size_t)REPORT_MESSAGE_BYTES);
	model->policy =
	    store_text(&report->store, buf_view(&verdict->policy), REPORT_MESSAGE_BYTES);
}

/* Whether the ledger ends where agent-gate-verify did not see it end. */
static bool
is_other_ledger(const struct gathering *gathering)
{
	struct hashes heads = gathering->examination.ledger.heads;

	for (size_t i = 0; i < heads.count && gathering->stated.verified; i++)
		if (table_find(&gathering->stated.sessions, &heads.at[i]) == NULL)
			return true;
	return false;
}

/* Add what must be said beside the verdict, if anything, and return the matching status. */
static enum exit_status
warn(const struct gathering *gathering, struct buf *out)
{
	const struct report *report = gathering->report;
	const struct report_model *model = &report->model;
	uint64_t critical = model->by_rank[SEVERITY_CRITICAL],
	         checks = gathering->stated.failed_checks;
	bool passes = model->verdict == REPORT_PASS;
	const char *opening = passes ? "The results pass, but the" : "The";

	if (gathering->trouble.len > 0) {
		buf_string(out, "Some input could not be used: ");
		buf_span(out, buf_view(&gathering->trouble));
		return EXIT_TROUBLE;
	}
	if (report->given.run != NULL && gathering->examination.links.records == 0) {
		buf_printf(out, "%s input holds no record of run %s.", opening, report->given.run);
		return EXIT_TROUBLE;
	}
	if (model->faults > 0)
		buf_printf(out,
		           "%s evidence is broken: %" PRIu64
		           " fault%s in its contracts, chain or signatures.",
		           opening, model->faults, plural(model->faults));
	else if (passes && is_other_ledger(gathering))
		buf_printf(out, "%s ledger beside them is not the one that was verified.", opening);
	else if (passes && critical > 0)
		buf_printf(out, "%s evidence beside them holds %" PRIu64 " CRITICAL violation%s.",
		           opening, critical, plural(critical));
	else if (passes && checks > 0)
		buf_printf(out, "%s assessment fails %" PRIu64 " check%s.", opening, checks,
		           plural(checks));
	else if (model->verdict == REPORT_NO_VERDICT && !verdict_passes(&report->verdict))
		buf_span(out, buf_view(&report->verdict.reason));
	return out->len > 0 || model->verdict == REPORT_FAIL ? EXIT_BROKEN : EXIT_HOLDS;
}

static void
begin(struct gathering *gathering, struct stream *stream)
{
	struct report *report = gathering->report;
	struct report_model *model = &report->model;

	model->payloads = report->payloads;
	model->inputs.at = store_array(&report->store, REPORT_INPUTS, sizeof *model->inputs.at);
	report->verdict.observe = observe;
	report->verdict.context = gathering;
	verdict_begin(&report->verdict);
	stated_begin(&gathering->stated, model, &report->store, &gathering->log);
	calls_begin(&gathering->calls, &report->store, report->payloads);
	timeline_begin(&gathering->timeline, model, &gathering->calls);
	stream->stages[0] = (struct stage){.context = gathering,
	                                   .scratch_size = sizeof(struct judge_scratch),
	                                   .scratch_free = judge_scratch_free,
	                                   .each = each,
	                                   .answer = answer,
	                                   .take = take};
	gathering->examination = (struct examination){.given = report->given,
	                                              .context = gathering,
	                                              .found = found,
	                                              .call = joined,
	                                              .is_evidence = is_evidence};
	examination_begin(&gathering->examination, stream);
}

static void
finish(struct gathering *gathering)
{
	struct report *report = gathering->report;
	struct buf warning = {0};

	verdict_end(&report->verdict);
	examination_end(&gathering->examination);
	stated_finish(&gathering->stated);
	timeline_finish(&gathering->timeline);
	log_finish(&gathering->log, &report->model, &report->store, timeline_attach,
	           &gathering->timeline);
	report->model.unproven = gathering->examination.links.unproven;
	describe_ledger(report, &gathering->examination);
	describe_verdict(report);
	report->status = warn(gathering, &warning);
	report->model.warning =
	    store_text(&report->store, buf_view(&warning), 2 * (size_t)REPORT_MESSAGE_BYTES);
	buf_free(&warning);
}

void
report_gather(struct report *report)
{
	static char dash[] = "-", *standard_input[] = {dash};
	struct arguments files =
	    report->files.count > 0 ? report->files : (struct arguments){standard_input, 1};
	struct stream stream = {
	    .files = files, .shape = STREAM_RECORDS, .jobs = report->given.jobs};
	struct gathering gathering = {.report = report};

	begin(&gathering, &stream);
	for (size_t i = 0; i < files.count; i++)
		read_file(&gathering, stream, &files.at[i]);
	finish(&gathering);

	examination_free(&gathering.examination);
	timeline_free(&gathering.timeline);
	calls_free(&gathering.calls);
	stated_free(&gathering.stated);
	log_free(&gathering.log);
	json_parser_free(&gathering.parser);
	buf_free(&gathering.trouble);
}

void
report_free(struct report *report)
{
	verdict_free(&report->verdict);
	store_free(&report->store);
}
