/* Filling a batch: a chunk's values, each through every stage. */
#include <stdlib.h>

#include "base/memory.h"
#include "stream/batch.h"

/* One pass over a chunk. */
struct pass {
	const struct stage *stages;
	size_t stage_count;
	const struct chunk *chunk;
	struct json_parser *parser;
	struct batch *batch;
	enum stream_shape shape;
	struct record records[STREAM_MAX_STAGES]; /* one a stage, mostly filled in beforehand */
};

static void
locate(struct fault *fault, const struct chunk *chunk, const char *at)
{
	fault->line = chunk->line;
	fault->column = chunk->column;
	fault_advance(fault, (struct span){chunk->text.at, (size_t)(at - chunk->text.at)});
	/* Translated text keeps its source's lines, but not its columns. */
	if (chunk->translated)
		fault->column = 0;
}

void
record_locate(struct record *record, const struct json *value)
{
	struct span text = record->chunk->text;

	/* A value that was parsed out of a string lies elsewhere. */
	if ((uintptr_t)value->text - (uintptr_t)text.at < text.len)
		locate(record->fault, record->chunk, value->text);
}

struct span
record_spaced(const struct record *record)
{
	const char *start = record->value->text, *end = start + record->value->len;

	while (start > record->chunk->text.at && json_is_space(start[-1]))
		start--;
	while (json_is_space(*end))
		end++;
	return (struct span){start, (size_t)(end - start)};
}

int
record_require_object(struct record *record)
{
	if (json_type(record->value) == JSON_OBJECT)
		return 0;
	return fault_set(record->fault, "a record must be a JSON object, not %s",
	                 json_type_name(record->value));
}

void
record_ask(struct record *record, struct span question)
{
	const struct note_header header = {record->line, record->stage, question.len};

	buf_add(record->questions, &header, sizeof header);
	buf_span(record->questions, question);
}

void
scratch_buf_free(void *scratch)
{
	buf_free(scratch);
}

/* Hand the stages a value or, where there is none, the line that did not parse. */
static inline int
run_stages(struct pass *pass, const struct json *value, uint64_t line, struct span unparsed)
{
	struct buf *out = &pass->batch->out;
	bool (*asked)(const struct json *) = NULL, wanted = true;

	for (size_t i = 0; i < pass->stage_count; i++) {
		const struct stage *stage = &pass->stages[i];
		struct record *record = &pass->records[i];
		struct note_header header = {line, i, 0};
		size_t start = out->len;

		if (value != NULL && stage->wants != asked) {
			asked = stage->wants;
			wanted = asked == NULL || asked(value);
		}
		if (value != NULL ? !wanted : stage->unparsed == NULL)
			continue;
		record->value = value;
		record->line = line;
		if (stage->take != NULL) {
			buf_reserve(out, sizeof header);
			out->len += sizeof header;
		}
		if ((value != NULL ? stage->each(record) : stage->unparsed(record, unparsed)) < 0) {
			out->len = start;
			return -1;
		}
		if (stage->take == NULL)
			continue;
		header.len = out->len - start - sizeof header;
		if (header.len > 0)
			memcpy(out->at + start, &header, sizeof header);
		else
			out->len = start;
	}
	return 0;
}

static int
syntax_error(struct pass *pass)
{
	locate(&pass->batch->fault, pass->chunk, pass->parser->error_at);
	return -1;
}

/* Report the line on which a malformed value starts, and move to its end. */
static int
skip_line(struct pass *pass, const char *value, uint64_t line)
{
	struct json_parser *parser = pass->parser;
	const char *start = value, *end = memchr(value, '\n', (size_t)(parser->end - value));

	while (start > parser->text && start[-1] != '\n')
		start--;
	parser->at = end != NULL ? end : parser->end;
	parser->newlines = line - pass->chunk->line;
	return run_stages(pass, NULL, line, (struct span){start, (size_t)(parser->at - start)});
}

static inline int
read_value(struct pass *pass, bool may_resume)
{
	struct fault *fault = &pass->batch->fault;
	const char *start = pass->parser->at;
	uint64_t line = pass->chunk->line + pass->parser->newlines;
	const struct json *value = json_parser_next(pass->parser, fault);

	fault->line = line;
	fault->column = 0;
	if (value != NULL && value->type != JSON_OBJECT && may_resume &&
	    pass->stages[0].objects_only) {
		record_require_object(&(struct record){.value = value, .fault = fault});
		return skip_line(pass, start, line);
	}
	if (value != NULL)
		return run_stages(pass, value, line, SPAN(""));
	return may_resume && skip_line(pass, start, line) == 0 ? 0 : syntax_error(pass);
}

/* An element of an array that is one value, so its level counts, and its place is told. */
static int
read_part(struct pass *pass, bool first)
{
	struct json_parser *parser = pass->parser;
	uint64_t line = pass->chunk->line + parser->newlines;

	parser->depth = 1;
	const struct json *value = json_parser_next(parser, &pass->batch->fault);
	const char *next = parser->at;

	parser->depth = 0;
	if (value == NULL)
		return syntax_error(pass);
	pass->batch->fault.line = line;
	pass->batch->fault.column = 0;
	while (json_is_space(*next))
		next++;
	pass->records[0].element =
	    ELEMENT | (first ? FIRST_ELEMENT : 0U) | (*next == ']' ? LAST_ELEMENT : 0U);
	int status = run_stages(pass, value, line, SPAN(""));
	pass->records[0].element = 0;
	return status;
}

/* Read the elements of a top-level array, from before one of them to its end or the chunk's. */
static int
read_elements(struct pass *pass, bool first)
{
	struct json_parser *parser = pass->parser;

	for (; json_parser_more(parser) || !pass->chunk->ends_in_array; first = false) {
		if ((pass->shape >= STREAM_PARTS ? read_part(pass, first)
		                                 : read_value(pass, false)) < 0)
			return -1;
		const char *element_end = parser->at;

		json_parser_more(parser);
		if (*parser->at != ',' && *parser->at != ']') {
			json_parser_unclosed(parser, element_end, ']');
			return syntax_error(pass);
		}
		if (*parser->at++ == ']')
			break;
	}
	return 0;
}

/* What follows the bracket of an array, or NUL for any other value. */
static char
opening_of(const char *at)
{
	if (*at++ != '[')
		return '\0';
	while (json_is_space(*at))
		at++;
	return *at;
}

/* Only the chunk's last array was cut, and that one does not parse whole. */
static bool
was_cut(const struct pass *pass)
{
	struct json_parser *parser = pass->parser;
	const char *start = parser->at;
	uint64_t newlines = parser->newlines;
	bool cut =
	    pass->chunk->ends_in_array && json_parser_next(parser, &pass->batch->fault) == NULL;

	parser->at = start;
	parser->newlines = newlines;
	return cut;
}

/*
 * Whether the value at hand is an array to be read an element at a time. An array of anything but
 * objects is no array of records, and text may start with '['.
 */
static bool
comes_apart(const struct pass *pass)
{
	char opening = opening_of(pass->parser->at);

	switch (pass->shape) {
	case STREAM_RECORDS:
		return opening == '{' || opening == ']';
	case STREAM_PARTS:
		return opening == '{' && was_cut(pass);
	case STREAM_ELEMENTS:
		return opening == '{';
	default:
		return false;
	}
}

static int
read_chunk(struct pass *pass)
{
	struct json_parser *parser = pass->parser;
	int status = pass->chunk->starts_in_array ? read_elements(pass, false) : 0;

	while (status == 0 && json_parser_more(parser)) {
		if (!comes_apart(pass)) {
			status = read_value(pass, pass->stages[0].unparsed != NULL);
			continue;
		}
		parser->at++;
		json_parser_more(parser);
		if (*parser->at == ']')
			parser->at++;
		else
			status = read_elements(pass, true);
	}
	return status;
}

/* The lines that end in a chunk that has been read. A file's last may lack its newline. */
static uint64_t
count_lines(const struct chunk *chunk, const struct json_parser *parser)
{
	struct span text = chunk->text;
	bool open = text.len > 0 ? text.at[text.len - 1] != '\n' : chunk->column > 1;

	return parser->newlines + (chunk->ends_file && open);
}

static void
fill_once(struct batch *batch, struct workbench *bench)
{
	const struct stream *stream = bench->stream;
	const struct chunk *chunk = &bench->chunk;
	struct pass pass = {stream->stages, count_stages(stream), chunk, &bench->parser,
	                    batch,          stream->shape,        {{0}}};

	*batch = (struct batch){.out = batch->out,
	                        .questions = batch->questions,
	                        .answers = batch->answers,
	                        .answering.file = chunk->file,
	                        .said = batch->said,
	                        .file = chunk->file,
	                        .input_bytes = chunk->text.len,
	                        .stalled = chunk->stalled,
	                        .ends_file = chunk->ends_file,
	                        .fault.file = chunk->file};
	batch->out.len = batch->questions.len = batch->answers.len = batch->said.len = 0;
	for (size_t i = 0; i < pass.stage_count; i++) {
		if (bench->scratch[i] == NULL)
			bench->scratch[i] = xcalloc(1, stream->stages[i].scratch_size);
		pass.records[i] = (struct record){.file = chunk->file,
		                                  .out = &batch->out,
		                                  .tally = batch->tallies.of[i],
		                                  .scratch = bench->scratch[i],
		                                  .context = stream->stages[i].context,
		                                  .fault = &batch->fault,
		                                  .chunk = chunk,
		                                  .questions = &batch->questions,
		                                  .stage = i};
	}
	json_parser_begin(&bench->parser, chunk->text);
	batch->failed = read_chunk(&pass) < 0;
	for (size_t i = 0; i < pass.stage_count; i++)
		batch->tallies.of[i][STREAM_TALLY_LINES] = count_lines(chunk, &bench->parser);
	if (!batch->failed && chunk->failed) {
		batch->failed = true;
		batch->fault = chunk->fault;
	}
}

static bool
stages_confirm(const struct workbench *bench)
{
	const struct stage *stages = bench->stream->stages;
	bool confirmed = true;

	for (size_t i = 0; i < count_stages(bench->stream); i++)
		confirmed &= stages[i].confirm == NULL || stages[i].confirm(bench->scratch[i]);
	return confirmed;
}

void
batch_fill(struct batch *batch, struct workbench *bench)
{
	do
		fill_once(batch, bench);
	while (!stages_confirm(bench));
}

void
batch_free(struct batch *batch)
{
	buf_free(&batch->out);
	buf_free(&batch->questions);
	buf_free(&batch->answers);
	buf_free(&batch->said);
}

void
workbench_free(struct workbench *bench)
{
	for (size_t i = 0; i < STREAM_MAX_STAGES && bench->scratch[i] != NULL; i++) {
		if (bench->stream->stages[i].scratch_free != NULL)
			bench->stream->stages[i].scratch_free(bench->scratch[i]);
		free(bench->scratch[i]);
	}
	buf_free(&bench->chunk.storage);
	json_parser_free(&bench->parser);
}
