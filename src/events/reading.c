#include <stdlib.h>

#include "base/memory.h"
#include "base/text.h"
#include "events/governed.h"
#include "events/reading.h"
#include "events/runtime.h"
#include "source/otlp.h"

static int read_record(struct record *record, const char *envelope, int depth);

void
event_scratch_free(void *scratch)
{
	struct event_scratch *own = scratch;

	draft_free(&own->draft);
	buf_free(&own->scene.text);
	json_parser_free(&own->attributes);
	for (size_t i = 0; i < MAX_ENVELOPES; i++) {
		if (own->parsers[i] != NULL)
			json_parser_free(own->parsers[i]);
		free(own->parsers[i]);
	}
}

static void
report_unreadable(struct record *record, const char *policy, const char *what, const char *why)
{
	struct draft *draft = record->scratch;

	record->tally[TALLY_CHECKED]++;
	draft->message.len = 0;
	buf_printf(&draft->message, "%s%s", what, why);
	report_broken(record, policy);
}

static void
read_unknown(struct record *record, enum gate_kind kind)
{
	if (((struct event_scratch *)record->scratch)->inside_known)
		return;
	if (((const struct normalizer *)record->context)->strict)
		report_unreadable(
		    record, "gate.normalize.unknown-record",
		    kind == GATE_NONE ? "record of no known kind" : gate_kind_name(kind), "");
	else
		record->tally[TALLY_SKIPPED]++;
}

static bool
holds_byte(struct span text, char byte)
{
	return memchr(text.at, byte, text.len) != NULL;
}

/* A brace may be all that is left of a record, and NULs what a crash left in place of some. */
static bool
is_plain_text(struct span text)
{
	return !holds_byte(text, '{') && !holds_byte(text, '}') && !holds_byte(text, '\0');
}

/* The record that text holds; or NULL, once it is reported or counted. */
static const struct json *
parse_inner(struct record *record, struct span text, int depth)
{
	struct event_scratch *own = record->scratch;
	struct json_parser **parser = &own->parsers[depth];
	struct fault fault;

	if (!span_starts(span_trim(text), "{")) {
		if (own->inside_known || is_plain_text(text))
			read_unknown(record, GATE_NONE);
		else
			report_unreadable(record, POLICY_BAD_ENVELOPE,
			                  "text inside this record has a brace, ",
			                  "so it may hold a cut or prefixed record");
		return NULL;
	}
	if (*parser == NULL)
		*parser = xcalloc(1, sizeof **parser);
	const struct json *value = json_parse(*parser, text, &fault);
	if (value == NULL)
		report_unreadable(record, POLICY_BAD_ENVELOPE,
		                  "a record inside this one is malformed: ", fault.cause);
	return value;
}

static int
read_inner(struct record *record, const struct envelope *envelope, const struct json *value,
           int depth)
{
	struct buf *text = &((struct event_scratch *)record->scratch)->scene.text;
	const struct json *outer = record->value;

	if (envelope->otlp) {
		text->len = 0;
		otlp_write_plain(text, value);
		value = parse_inner(record, buf_view(text), depth);
	} else if (value->type != JSON_OBJECT) {
		value = parse_inner(record, json_text(value, text), depth);
	}
	if (value == NULL)
		return 0;
	record->value = value;
	int status = read_record(record, envelope->name, depth + 1);
	record->value = outer;
	return status;
}

/* Read each value that the rest of the envelope's path leads to. */
static int
unwrap(struct record *record, const struct envelope *envelope, const struct json *value,
       struct span path, int depth)
{
	while (value != NULL && path.len > 0) {
		struct span name = span_unpack(&path);

		if (value->type != JSON_NULL &&
		    value->type < (span_is(name, JSON_PATH_EACH) ? JSON_ARRAY : JSON_OBJECT)) {
			report_unreadable(record, POLICY_BAD_ENVELOPE,
			                  "where records should be, there is ",
			                  json_type_name(value));
			return 0;
		}
		if (!span_is(name, JSON_PATH_EACH)) {
			value = json_find(value, name);
			continue;
		}
		json_each (item, value)
			if (unwrap(record, envelope, item, path, depth) < 0)
				return -1;
		return 0;
	}
	return value != NULL ? read_inner(record, envelope, value, depth) : 0;
}

static int
read_sourced(struct record *record, const struct source *source, const struct envelope *envelope,
             int depth)
{
	const struct sources *sources = ((const struct normalizer *)record->context)->sources;
	struct event_scratch *own = record->scratch;
	bool known = envelope == NULL || test_holds(source->recognise, record->value, &own->scene);
	bool inside_known = own->inside_known;
	int status = 0;

	if (envelope != NULL && depth == MAX_ENVELOPES) {
		report_unreadable(record, POLICY_BAD_ENVELOPE, "envelopes lie more than 8 deep",
		                  "");
	} else if (envelope != NULL) {
		const char *outer = own->scene.envelope;

		own->inside_known = known;
		status = unwrap(record, envelope, record->value, buf_view(&envelope->records.names),
		                depth);
		own->inside_known = inside_known;
		own->scene.envelope = outer;
	}
	if (known) {
		record->tally[TALLY_CHECKED]++;
		suspect_send(record, sources, source, &own->scene, &own->attributes);
		closing_send(record, sources, source, &own->scene);
	}
	return status;
}

/* A record that names no run may be of this one. */
static bool
is_of_another_run(struct record *record, const char *run)
{
	const struct json *id = json_get(record->value, "run_id");
	bool ours = json_is(id, run);

	record->tally[TALLY_IN_RUN] += ours;
	return !ours && json_type(id) == JSON_STRING && !json_is(id, "");
}

static int
read_record(struct record *record, const char *envelope_name, int depth)
{
	const struct normalizer *normalizer = record->context;
	struct test_scene *scene = &((struct event_scratch *)record->scratch)->scene;
	enum governed_role role = GOVERNED_OTHER;
	const struct envelope *envelope;
	const struct source *source;

	if (normalizer->run != NULL && is_of_another_run(record, normalizer->run)) {
		record->tally[TALLY_CHECKED]++;
		return 0;
	}
	enum gate_kind kind = gate_kind_of(record->value);

	scene->envelope = envelope_name;
	if (kind >= GATE_FIRST_CONTRACT)
		role = governed_read(record, kind, normalizer->denied);
	else if ((source = sources_match(normalizer->sources, record->value, scene, &envelope)) !=
	         NULL)
		return read_sourced(record, source, envelope, depth);

	/* GATE's records are read this way too, so that looking like one hides no refusal. */
	enum runtime_reading reading = runtime_read(record, normalizer->denied);
	if (reading == RUNTIME_MALFORMED)
		return -1;

	record->tally[TALLY_OUTCOMES] += role == GOVERNED_OUTCOME;
	if (reading == RUNTIME_VIOLATION || (reading == RUNTIME_BENIGN && kind == GATE_NONE))
		record->tally[TALLY_CHECKED]++;
	else if (kind >= GATE_FIRST_CONTRACT)
		record->tally[role == GOVERNED_AWAITING ? TALLY_AWAITING : TALLY_CHECKED]++;
	else
		read_unknown(record, kind);
	return 0;
}

int
read_event(struct record *record)
{
	if (record->value->type != JSON_OBJECT)
		return record_require_object(record);
	return read_record(record, NULL, 0);
}

int
read_text_line(struct record *record, struct span line)
{
	bool is_text = is_plain_text(line);
	struct fault malformed = *record->fault;

	if (is_text && ((const struct normalizer *)record->context)->skip_text) {
		record->tally[TALLY_TEXT]++;
		return 0;
	}
	if (is_text)
		return fault_set(record->fault,
		                 "%s; to pass over lines of plain text, give --skip-text",
		                 malformed.cause);
	line = span_trim(without_bom(line));
	if (holds_byte(line, '{') && !holds_byte(line, '\0') && !span_starts(line, "{") &&
	    !span_starts(line, "["))
		return fault_set(record->fault,
		                 "%s; a line with a brace may hold a record, and is never skipped",
		                 malformed.cause);
	return -1;
}
