/* gate-select: pass on, byte for byte, the records that meet a jq condition. */
#include <sys/stat.h>

#include "base/memory.h"
#include "base/output.h"
#include "query/memo.h"
#include "query/reach.h"
#include "stream/stream.h"
#include "json/parse.h"

enum { TALLY_OF_RUN };

struct job {
	const char *run, *condition;
	struct query *query;
	bool narrowed; /* the condition reads only these fields, which may be none */
	struct field *fields;
	CACHE_GAP;
	struct memo memo;
	struct json_parser parser;
	struct fault inner;
	bool selected;
};

static int
offer(struct record *record)
{
	const struct job *job = record->context;

	if (record_require_object(record) < 0)
		return -1;
	if (job->run != NULL && !json_is(json_get(record->value, "run_id"), job->run))
		return 0;
	if (job->narrowed && job->fields == NULL) {
		record_ask(record, SPAN("{}"));
	} else if (job->narrowed) {
		struct buf *part = record->scratch;

		part->len = 0;
		fields_write(part, job->fields, record->value);
		record_ask(record, buf_view(part));
	} else if (job->query != NULL) {
		record_ask(record, json_spelling(record->value));
	}
	buf_span(record->out, json_spelling(record->value));
	buf_char(record->out, '\n');
	record->tally[TALLY_OF_RUN]++;
	return 0;
}

/* The answer is a byte where the condition holds, and else empty. */
static int
judge(struct note *question, struct buf *out)
{
	struct job *job = question->context;
	struct fault *inner = &job->inner;
	struct span known;

	if (memo_find(&job->memo, job->query, question->bytes, &known)) {
		buf_span(out, known);
		return 0;
	}
	const struct json *value = json_parse(&job->parser, question->bytes, inner);

	inner->file = question->file;
	inner->line = question->line;

	enum query_answer answer =
	    value != NULL ? query_holds(job->query, value, inner) : QUERY_FAILED;
	if (answer == QUERY_FAILED)
		return fault_set(question->fault, "the condition failed: %s", inner->cause);
	if (answer == QUERY_TRUE)
		buf_char(out, 1);
	memo_keep(&job->memo, buf_view(out));
	return 0;
}

static int
pass_on(struct note *note)
{
	struct job *job = note->context;
	struct span holds;

	if (note_answer(note, &holds) < 0)
		return -1;
	if (holds.len > 0) {
		output(note->bytes);
		job->selected = true;
	}
	return 0;
}

static int
end_file(void *context, const char *file, const uint64_t *tally, struct fault *fault)
{
	struct job *job = context;

	(void)file;
	(void)fault;
	job->selected |= job->query == NULL && tally[TALLY_OF_RUN] > 0;
	return 0;
}

static bool
names_input(const char *operand)
{
	struct stat status;

	return strcmp(operand, "-") == 0 ||
	       (stat(operand, &status) == 0 && !S_ISDIR(status.st_mode));
}

/* Returns whether the first operand was taken for the condition. */
static bool
take_condition(struct job *job, struct arguments *operands)
{
	if (job->condition != NULL || operands->count == 0 ||
	    (job->run != NULL && names_input(operands->at[0])))
		return false;
	job->condition = operands->at[0];
	memmove(operands->at, operands->at + 1, --operands->count * sizeof *operands->at);
	return true;
}

static _Noreturn void
refuse_condition(const struct job *job, bool is_operand, const struct fault *fault)
{
	if (is_operand && job->run != NULL)
		die("'%s' names no file, and is no condition: %s", job->condition, fault->cause);
	if (is_operand && names_input(job->condition))
		usage_error("give a condition or --run before the file '%s'", job->condition);
	if (fault->line > 1)
		die("line %ju of the condition: %s", (uintmax_t)fault->line, fault->cause);
	die("the condition: %s", fault->cause);
}

int
main(int argc, char **argv)
{
	struct job job = {0};
	struct query_options jq = {.name = "the condition", .with_module = true};
	struct stream stream = {.shape = STREAM_RECORDS,
	                        .stages = {{.context = &job,
	                                    .scratch_size = sizeof(struct buf),
	                                    .scratch_free = scratch_buf_free,
	                                    .each = offer,
	                                    .file_end = end_file}}};
	const struct option options[] = {
	    {"run", "ID", "select only records with this run_id", .text = &job.run},
	    {"condition", "TEXT", "the condition; every operand is then a file", 'e',
	     .text = &job.condition},
	    {"arg", "NAME VALUE", "set $NAME to a string (repeatable)", .pairs = &jq.pairs},
	    {"time-limit", "SECONDS", "for the condition on one record (default: 10)",
	     .number = &jq.seconds},
	    OPTION_JOBS(stream),
	    {0},
	};
	const struct command command = {
	    "gate-select", "[CONDITION] [FILE...]",
	    "Pass on, byte for byte, the records that meet a jq condition.", .options = options};
	struct fault fault = {0};

	stream.files = options_parse(&command, argc, argv);
	bool is_operand = take_condition(&job, &stream.files);
	if (job.run == NULL && job.condition == NULL)
		usage_error("give a condition, --run, or both");
	if (job.run != NULL && *job.run == '\0')
		usage_error("--run needs an id, and this one is empty");
	if (job.condition != NULL) {
		job.query = query_compile(job.condition, &jq, &fault);
		if (job.query == NULL)
			refuse_condition(&job, is_operand, &fault);
		job.narrowed = reach_find(&job.fields, span_of(job.condition));
		stream.stages[0].answer = judge;
		stream.stages[0].take = pass_on;
	}
	stream_run_or_die(&stream);
	query_free(job.query);
	memo_free(&job.memo);
	fields_free(job.fields);
	json_parser_free(&job.parser);
	return output_close(job.selected ? EXIT_HOLDS : EXIT_BROKEN);
}
