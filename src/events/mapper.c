#include "events/mapper.h"
#include "base/memory.h"
#include "gate/severity.h"

/* The line of the file that a line of the mapping is on: a block starts below its key. */
static uint64_t
line_in_file(const struct source *source, uint64_t line)
{
	return source->map_line + (strchr(source->map, '\n') != NULL ? line : 0);
}

int
mapper_prepare(struct mapper *mapper, size_t source, struct fault *fault)
{
	const struct source *own = &mapper->sources->at[source];

	if (mapper->queries[source] != NULL || own->map == NULL)
		return 0;
	struct fault mistake = {0};

	mapper->queries[source] =
	    query_compile(own->map, &(struct query_options){.name = own->file}, &mistake);
	if (mapper->queries[source] != NULL)
		return 0;
	*fault = mistake;
	fault->file = own->file;
	fault->line = line_in_file(own, mistake.line);
	return -1;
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

		mapper->text.len = 0;
		if (severity_rank(stated) != SEVERITY_UNLISTED)
			severity_normalize(&mapper->text, stated);
		return buf_view(&mapper->text);
	}
	struct span class = query_output_text(output, "class");
	for (size_t i = 0; i < COUNT_OF(classes); i++)
		if (span_is_nocase(class, classes[i][0]))
			return span_of(i == 0 && mapper->denied != NULL ? mapper->denied
			                                                : classes[i][1]);
	return SPAN("");
}

static int
pack_text(struct mapper *mapper, const struct query_output *output, const char *member,
          bool required, struct fault *fault)
{
	struct span text = query_output_text(output, member);
	enum json_type type = text.len > 0 ? JSON_STRING : query_output_type(output, member);

	if (type != JSON_STRING && (required || type > JSON_NULL))
		return fault_set(fault, "an output's \"%s\" must be a string", member);
	buf_pack(&mapper->outputs, text);
	return 0;
}

static int
pack_output(void *context, const struct query_output *output, struct fault *fault)
{
	struct mapper *mapper = context;
	struct span severity = severity_of(mapper, output);
	size_t start = mapper->outputs.len;
	bool whole_event = query_output_type(output, "id") == JSON_TRUE;

	if (severity.len == 0)
		return fault_set(fault, "an output has no known \"class\" or \"severity\"");
	buf_pack(&mapper->outputs, severity);
	if (pack_text(mapper, output, "policy", true, fault) < 0 ||
	    pack_text(mapper, output, "message", true, fault) < 0 ||
	    pack_text(mapper, output, "part", false, fault) < 0 ||
	    (!whole_event && pack_text(mapper, output, "id", false, fault) < 0)) {
		mapper->outputs.len = start;
		return -1;
	}
	if (whole_event)
		buf_pack(&mapper->outputs, SPAN(""));
	buf_char(&mapper->outputs, whole_event ? 1 : 0);
	buf_char(&mapper->outputs, query_output_type(output, "provisional") == JSON_TRUE ? 1 : 0);
	return 0;
}

struct mapped
mapped_unpack(struct span *outputs)
{
	struct mapped mapped;

	mapped.severity = span_unpack(outputs);
	mapped.policy = span_unpack(outputs);
	mapped.message = span_unpack(outputs);
	mapped.part = span_unpack(outputs);
	mapped.id = span_unpack(outputs);
	mapped.whole_event = *span_cut(outputs, 1).at;
	mapped.provisional = *span_cut(outputs, 1).at;
	if (mapped.policy.len == 0)
		mapped.policy = SPAN("unknown");
	return mapped;
}

int
mapper_run(struct mapper *mapper, size_t source, struct span input, struct span *outputs,
           struct fault *fault)
{
	struct query *query = mapper->queries[source];

	if (memo_find(&mapper->memo, query, input, outputs))
		return 0;

	struct fault unreadable;
	const struct json *record = json_parse(&mapper->parser, input, &unreadable);

	mapper->outputs.len = 0;
	int status = record != NULL ? query_run(query, record, pack_output, mapper, fault)
	                            : fault_set(fault, "%s", unreadable.cause);

	*outputs = buf_view(&mapper->outputs);
	if (status == 0)
		memo_keep(&mapper->memo, *outputs);
	return status;
}

void
mapper_free(struct mapper *mapper)
{
	for (size_t i = 0; i < MAX_SOURCES; i++)
		query_free(mapper->queries[i]);
	memo_free(&mapper->memo);
	json_parser_free(&mapper->parser);
	buf_free(&mapper->outputs);
	buf_free(&mapper->text);
}
