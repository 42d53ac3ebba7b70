#include "events/suspect.h"
#include "events/word.h"
#include "gate/severity.h"
#include "source/otlp.h"

enum { MESSAGE_BYTES = 400, EVENT_ID_BYTES = 120 };

/* The question, after the source's number: four packed texts. */
struct suspect {
	struct span fields;
	struct span event;    /* the id of the event, or empty */
	struct span identity; /* all that two records of one event have alike */
	struct span as_runtime;
};

static struct span
event_id(const struct event_naming *naming, const struct json *record, struct buf *scratch)
{
	struct span id = SPAN("");

	for (size_t i = 0; i < naming->ids.count && id.len == 0; i++)
		id = label_of(json_path_get(&naming->ids.at[i], record), scratch);
	return id;
}

/* An OTLP record's attributes as one plain object; or NULL, once it is reported. */
static const struct json *
plain_attributes(struct record *record, struct json_parser *parser)
{
	struct buf *text = &((struct draft *)record->scratch)->message;
	struct fault fault;

	text->len = 0;
	otlp_write_attributes(text, json_get(record->value, "attributes"));
	const struct json *plain = json_parse(parser, buf_view(text), &fault);
	if (plain == NULL) {
		text->len = 0;
		buf_printf(text, "the record's attributes are malformed: %s", fault.cause);
		report_broken(record, POLICY_BAD_ENVELOPE);
	}
	return plain;
}

bool
suspect_send(struct record *record, const struct sources *sources, const struct source *source,
             struct test_scene *scene, struct json_parser *attributes, struct span as_runtime)
{
	struct buf *text = &scene->text, *word = &((struct draft *)record->scratch)->word;
	struct buf *question = &((struct draft *)record->scratch)->question;
	const struct event_naming *naming = &source->event;

	if (source->map == NULL ||
	    (source->suspect != NULL && !test_holds(source->suspect, record->value, scene)))
		return false;
	const struct json *value =
	    source->otlp_attributes ? plain_attributes(record, attributes) : record->value;
	if (value == NULL)
		return false;
	question->len = 0;
	buf_char(question, (char)(source - sources->at));
	text->len = 0;
	fields_write(text, source->fields, value);
	buf_pack(question, buf_view(text));

	struct span id = event_id(naming, value, word);
	buf_pack(question, id);
	text->len = 0;
	buf_pack(text, id);
	for (size_t i = 0; i < naming->with.count; i++)
		buf_pack(text, label_of(json_path_get(&naming->with.at[i], value), word));
	buf_pack(question, buf_view(text));
	buf_pack(question, as_runtime);
	record_ask(record, buf_view(question));
	report_send(record, &(struct report){.type = REPORT_SUSPECT});
	return true;
}

static void
report_mapped(struct buf *out, const struct source *source, const struct suspect *suspect,
              struct mapped mapped, const struct note *note, struct buf *text)
{
	struct report report = {.type = mapped.provisional ? REPORT_PENDING : REPORT_VIOLATION};

	if (mapped.whole_event) {
		mapped.id = suspect->event;
	} else if (mapped.id.len == 0 && suspect->event.len > 0) {
		text->len = 0;
		buf_span(text, suspect->identity);
		buf_pack(text, mapped.policy);
		buf_span(text, mapped.part);
		mapped.id = buf_view(text);
	}
	report_identify_text(&report, source->name, mapped.id);

	text->len = 0;
	text_excerpt(text, mapped.message, MESSAGE_BYTES);
	if (suspect->event.len > 0) {
		buf_string(text, " (");
		buf_string(text, source->event.label);
		buf_char(text, ' ');
		text_excerpt(text, suspect->event, EVENT_ID_BYTES);
		buf_char(text, ')');
	}
	report_pack(out, &report);
	finding_pack(out, &(struct finding){mapped.policy, mapped.severity, buf_view(text),
	                                    note->file, note->line, false});
}

static void
report_failure(struct buf *out, const struct source *source, const struct note *note,
               struct buf *text)
{
	text->len = 0;
	buf_printf(text, "the mapping of %s failed on this record: %s", source->name,
	           note->fault->cause);
	struct finding finding =
	    finding_broken("gate.source.mapping-failed", buf_view(text), note->file, note->line);

	report_pack(out, &(struct report){.type = REPORT_VIOLATION});
	finding_pack(out, &finding);
}

/* A record that tells of one refusal in two formats counts once. gravest is -1 for no violation. */
static void
report_runtime(struct buf *out, struct span packed, const struct note *note, int gravest)
{
	struct note own = *note;

	own.bytes = packed;
	report_unpack(&own);
	enum severity_rank rank = severity_rank(finding_unpack(&own).severity);
	if (rank == SEVERITY_UNLISTED ? gravest != SEVERITY_CRITICAL : (int)rank > gravest)
		buf_span(out, packed);
}

int
suspect_map(struct mapper *mapper, struct note *note, struct buf *out)
{
	size_t index = (size_t)*span_cut(&note->bytes, 1).at;
	const struct source *source = &mapper->sources->at[index];
	struct suspect suspect;
	struct span outputs;
	int gravest = -1;

	suspect.fields = span_unpack(&note->bytes);
	suspect.event = span_unpack(&note->bytes);
	suspect.identity = span_unpack(&note->bytes);
	suspect.as_runtime = span_unpack(&note->bytes);
	if (mapper_prepare(mapper, index, note->fault) < 0)
		return -1;
	int status = mapper_run(mapper, index, suspect.fields, &outputs, note->fault);

	while (outputs.len > 0) {
		struct mapped mapped = mapped_unpack(&outputs);

		if (suspect.as_runtime.len > 0 && !mapped.provisional &&
		    (int)severity_rank(mapped.severity) > gravest)
			gravest = (int)severity_rank(mapped.severity);
		report_mapped(out, source, &suspect, mapped, note, &mapper->text);
	}
	if (suspect.as_runtime.len > 0)
		report_runtime(out, suspect.as_runtime, note, gravest);
	if (status < 0)
		report_failure(out, source, note, &mapper->text);
	return 0;
}
