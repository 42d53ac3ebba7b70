#include "events/mapping.h"
#include "base/memory.h"
#include "base/text.h"
#include "gate/severity.h"
#include "query/query.h"

enum { MESSAGE_BYTES = 400 };

/* One record's run through a mapping. */
struct mapped {
	struct mapper *mapper;
	const struct source *source;
	const struct note *note;
};

/* The line of the file that a line of the mapping is on: a block starts below its key. */
static uint64_t
line_in_file(const struct source *source, uint64_t line)
{
	return source->map_line + (strchr(source->map, '\n') != NULL ? line : 0);
}

static struct query *
query_of(struct mapper *mapper, size_t index, struct fault *fault)
{
	const struct source *source = &mapper->sources->at[index];

	if (mapper->queries[index] != NULL)
		return mapper->queries[index];
	struct fault mistake = {0};

	mapper->queries[index] = query_compile(
	    span_of(source->map), &(struct query_options){.name = source->file}, &mistake);
	if (mapper->queries[index] == NULL) {
		*fault = mistake;
		fault->file = source->file;
		fault->line = line_in_file(source, mistake.line);
	}
	return mapper->queries[index];
}

int
mapper_begin(struct mapper *mapper, struct fault *fault)
{
	for (size_t i = 0; i < mapper->sources->users; i++)
		if (mapper->sources->at[i].map != NULL && query_of(mapper, i, fault) == NULL)
			return -1;
	return 0;
}

void
mapping_send(struct record *record, const struct sources *sources, const struct source *source,
             struct test_scene *scene)
{
	if (source->map == NULL ||
	    (source->suspect != NULL && !test_holds(source->suspect, record->value, scene)))
		return;
	struct buf *fields = &scene->text;

	fields->len = 0;
	fields_write(fields, source->fields, record->value);
	report_send(record, &(struct report){.type = REPORT_SUSPECT});
	buf_char(record->out, (char)(source - sources->at));
	buf_pack(record->out, buf_view(fields));
	record_pin(record);
}

/* The output's own severity, or else that of its class; empty where it has neither. */
static struct span
severity_of(struct mapper *mapper, const struct query_output *output)
{
	static const char *const classes[][2] = {
	    {"DENIED", "CRITICAL"}, {"UNDECIDED", "CRITICAL"}, {"CUT", "CRITICAL"},
	    {"SUSPECTED", "HIGH"},  {"GAP", "HIGH"},           {"FLAGGED", "MEDIUM"},
	};

	if (query_output_type(output, "severity") > JSON_NULL) {
		struct span stated = query_output_text(output, "severity");

		mapper->severity.len = 0;
		if (severity_rank(stated) != SEVERITY_UNLISTED)
			severity_normalize(&mapper->severity, stated);
		return buf_view(&mapper->severity);
	}
	struct span class = query_output_text(output, "class");
	for (size_t i = 0; i < COUNT_OF(classes); i++)
		if (span_is_nocase(class, classes[i][0]))
			return span_of(i == 0 && mapper->denied != NULL ? mapper->denied
			                                                : classes[i][1]);
	return SPAN("");
}

static int
take_output(void *context, const struct query_output *output, struct fault *fault)
{
	const struct mapped *mapped = context;
	struct mapper *mapper = mapped->mapper;
	struct report report = {.type = REPORT_VIOLATION};
	struct finding finding = {.policy = query_output_text(output, "policy"),
	                          .severity = severity_of(mapper, output),
	                          .file = mapped->note->file,
	                          .line = mapped->note->line};
	struct span id = query_output_text(output, "id");

	if (finding.severity.len == 0)
		return fault_set(fault, "an output has no known \"class\" or \"severity\"");
	if (query_output_type(output, "policy") != JSON_STRING ||
	    query_output_type(output, "message") != JSON_STRING)
		return fault_set(fault, "an output's \"policy\" and \"message\" must be strings");
	if (id.len == 0 && query_output_type(output, "id") > JSON_NULL &&
	    query_output_type(output, "id") != JSON_STRING)
		return fault_set(fault, "an output's \"id\" must be a string");

	if (finding.policy.len == 0)
		finding.policy = SPAN("unknown");
	mapper->message.len = 0;
	text_excerpt(&mapper->message, query_output_text(output, "message"), MESSAGE_BYTES);
	finding.message = buf_view(&mapper->message);
	report_identify_text(&report, mapped->source->name, id);
	if (query_output_type(output, "provisional") == JSON_TRUE)
		report.type = REPORT_PENDING;
	tracker_add(mapper->tracker, &report, &finding);
	return 0;
}

int
mapper_take(struct mapper *mapper, struct note *note)
{
	size_t index = (size_t)*span_cut(&note->bytes, 1).at;
	struct span fields = span_unpack(&note->bytes);
	struct mapped mapped = {mapper, &mapper->sources->at[index], note};
	struct query *query = query_of(mapper, index, note->fault);
	struct fault fault;

	if (query == NULL)
		return -1;
	const struct json *record = json_parse(&mapper->parser, fields, &fault);
	if (record == NULL || query_run(query, record, take_output, &mapped, &fault) < 0)
		findings_broken(mapper->tracker->findings, "gate.source.mapping-failed", note->file,
		                note->line, "the mapping of %s failed on this record: %s",
		                mapped.source->name, fault.cause);
	return 0;
}

void
mapper_free(struct mapper *mapper)
{
	for (size_t i = 0; i < MAX_SOURCES; i++)
		if (mapper->queries[i] != NULL)
			query_free(mapper->queries[i]);
	json_parser_free(&mapper->parser);
	buf_free(&mapper->message);
	buf_free(&mapper->severity);
}
