#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>

#include "base/memory.h"
#include "verdict/verdict.h"

#define NO_RESULTS "no execution results provided"

struct expected {
	struct span node;
	bool seen;
};

enum { TALLY_RESULTS };

static int
compare_expected(const void *a, const void *b)
{
	return span_compare(((const struct expected *)a)->node, ((const struct expected *)b)->node);
}

static struct expected *
sort_expected(struct arguments nodes)
{
	struct expected *expected = xcalloc(nodes.count + 1, sizeof *expected);

	for (size_t i = 0; i < nodes.count; i++)
		expected[i].node = span_of(nodes.at[i]);
	qsort(expected, nodes.count, sizeof *expected, compare_expected);
	return expected;
}

/* Mark a node as seen, and say whether it was still awaited. */
static bool
cross_off(struct verdict *verdict, struct span node)
{
	struct expected key = {.node = node};
	struct expected *found = bsearch(&key, verdict->expected, verdict->expected_nodes.count,
	                                 sizeof key, compare_expected);

	if (found == NULL || found->seen)
		return false;
	found->seen = true;
	return true;
}

static void
add_outcome(struct verdict *verdict, const struct outcome *outcome)
{
	if (verdict->observe != NULL)
		verdict->observe(verdict->context, outcome);
	if (verdict_passes(verdict) && outcome->failure_count > 0) {
		struct span packed = outcome->failures;
		struct failure first = failure_unpack(&packed);

		outcome_reason(&verdict->reason, outcome, &first);
		buf_span(&verdict->policy, first.policy);
	}
	verdict->result_count += outcome->judged;
	verdict->failure_count += outcome->failure_count;
}

__attribute__((format(printf, 3, 4))) static void
add_missing(struct verdict *verdict, struct outcome outcome, const char *format, ...)
{
	struct buf message = {0}, packed = {0};
	va_list arguments;

	va_start(arguments, format);
	buf_vprintf(&message, format, arguments);
	va_end(arguments);
	failure_pack(&packed, &(struct failure){SPAN("agent-gate.missing-evidence"),
	                                        buf_view(&message), SPAN("")});
	outcome.failure_count = 1;
	outcome.failures = buf_view(&packed);
	add_outcome(verdict, &outcome);
	buf_free(&message);
	buf_free(&packed);
}

void
verdict_add_unread(struct verdict *verdict, const char *file, const struct fault *fault)
{
	struct outcome place = {.file = file, .line = fault->line};

	if (fault->os_error == ENOENT)
		add_missing(verdict, place, "missing result file: %s", file);
	else if (fault->os_error != 0)
		add_missing(verdict, place, "unreadable result file: %s: %s", file, fault->cause);
	else if (fault->line == 0 || fault->column == 0)
		add_missing(verdict, place, "invalid JSON result file: %s: %s", file, fault->cause);
	else
		add_missing(verdict, place,
		            "invalid JSON result file: %s: line %" PRIu64 ", column %" PRIu64
		            ": %s",
		            file, fault->line, fault->column, fault->cause);
}

/* The note is the outcome, and then whether the rules were asked. */
void
verdict_judge(const struct verdict *verdict, struct record *record, struct judge_scratch *scratch)
{
	bool fails = judge_result(record, &verdict->criteria, scratch) > 0;
	bool asks = verdict->rules.count > 0 && judge_is_result(record->value) &&
	            !(fails && verdict->criteria.first_only);

	if (asks)
		record_ask(record, json_spelling(record->value));
	buf_char(record->out, asks ? 1 : 0);
}

int
verdict_answer(struct verdict *verdict, struct note *question, struct buf *out)
{
	return rules_apply(&verdict->rules, question, verdict->criteria.first_only, out);
}

static int
add_rule_failures(struct verdict *verdict, struct outcome *outcome, struct note *note)
{
	struct span failures;

	if (note_answer(note, &failures) < 0)
		return -1;
	verdict->failures.len = 0;
	buf_span(&verdict->failures, outcome->failures);
	buf_span(&verdict->failures, failures);
	outcome->failures = buf_view(&verdict->failures);
	for (; failures.len > 0; outcome->failure_count++)
		failure_unpack(&failures);
	return 0;
}

int
verdict_take(struct verdict *verdict, struct note *note)
{
	bool asked = note->bytes.at[--note->bytes.len];
	struct outcome outcome = judge_outcome(note);

	if (asked && add_rule_failures(verdict, &outcome, note) < 0)
		return -1;
	if (outcome.node.len > 0)
		cross_off(verdict, outcome.node);
	add_outcome(verdict, &outcome);
	return 0;
}

void
verdict_add_empty(struct verdict *verdict, const char *file)
{
	struct outcome place = {.file = file};

	if (strcmp(file, "-") == 0)
		add_missing(verdict, place, NO_RESULTS);
	else
		add_missing(verdict, place, "invalid JSON result file: %s: it is empty%s", file,
		            verdict->hints_empty ? " (--allow-empty accepts that)" : "");
}

static int
each_result(struct record *record)
{
	record->tally[TALLY_RESULTS]++;
	verdict_judge(record->context, record, record->scratch);
	return 0;
}

static int
answer_rules(struct note *question, struct buf *out)
{
	return verdict_answer(question->context, question, out);
}

static int
take_result(struct note *note)
{
	return verdict_take(note->context, note);
}

static int
end_file(void *context, const char *file, const uint64_t *tally, struct fault *fault)
{
	struct verdict *verdict = context;

	(void)fault;
	if (tally[TALLY_RESULTS] == 0 && !verdict->allow_empty)
		verdict_add_empty(verdict, file);
	return 0;
}

static void
read_file(struct verdict *verdict, const struct stream *stream, const char *file)
{
	struct fault fault;
	bool whole = stream_run(stream, &fault) == 0;

	if (verdict->file_done != NULL)
		verdict->file_done(verdict->context, file, whole);
	if (!whole)
		verdict_add_unread(verdict, file, &fault);
}

/*
 * The input loop stops at a fault, and may have read ahead into a later pipe by then. So each file
 * gets a run of its own, which also spares small files the cost of threads.
 */
static void
read_files(struct verdict *verdict, struct stream *stream)
{
	struct arguments files = stream->files;

	stream->jobs = (long)stream_threads(stream); /* asks the system once, and not for each */
	if (files.count == 0)
		read_file(verdict, stream, "-");
	for (size_t i = 0; i < files.count; i++) {
		stream->files = (struct arguments){&files.at[i], 1};
		read_file(verdict, stream, files.at[i]);
	}
}

void
verdict_reduce(struct verdict *verdict, struct stream stream)
{
	verdict_begin(verdict);
	stream.shape = STREAM_VALUES;
	stream.stages[0] = (struct stage){
	    .context = verdict,
	    .scratch_size = sizeof(struct judge_scratch),
	    .scratch_free = judge_scratch_free,
	    .each = each_result,
	    .answer = verdict->rules.count > 0 ? answer_rules : NULL,
	    .take = take_result,
	    .file_end = end_file,
	};
	if (stream.files.count == 0 && verdict->need_file)
		add_missing(verdict, (struct outcome){0}, NO_RESULTS);
	else
		read_files(verdict, &stream);
	verdict_end(verdict);
}

void
verdict_begin(struct verdict *verdict)
{
	verdict->expected = sort_expected(verdict->expected_nodes);
}

void
verdict_end(struct verdict *verdict)
{
	for (size_t i = 0; i < verdict->expected_nodes.count; i++) {
		const char *node = verdict->expected_nodes.at[i];

		if (cross_off(verdict, span_of(node)))
			add_missing(verdict, (struct outcome){.node = span_of(node)},
			            "missing result for node: %s", node);
	}
	free(verdict->expected);

	if (verdict_passes(verdict)) {
		buf_string(
		    &verdict->reason,
		    "all provided node results completed without CRITICAL policy violations");
		buf_string(&verdict->policy, "none");
	}
}

void
verdict_free(struct verdict *verdict)
{
	rules_free(&verdict->rules);
	buf_free(&verdict->reason);
	buf_free(&verdict->policy);
	buf_free(&verdict->failures);
}
