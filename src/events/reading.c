#include <stdlib.h>

#include "base/memory.h"
#include "base/text.h"
#include "events/governed.h"
#include "events/reading.h"
#include "events/runtime.h"
#include "source/otlp.h"

/* One envelope of a record, as it is opened. */
struct opening {
	const struct envelope *envelope;
	struct table
	    *seen; /* what the record's envelopes held so far; NULL where it has just one */
};

struct seen {
	struct digest id;
	const struct envelope *envelope;
};

static int read_record(struct record *record, const char *envelope, int depth);

void
event_scratch_free(void *scratch)
{
	struct event_scratch *own = scratch;

	draft_free(&own->draft);
	buf_free(&own->scene.text);
	buf_free(&own->as_runtime);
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
		report_unreadable(record, POLICY_UNKNOWN_RECORD,
		                  kind == GATE_NONE ? NO_KNOWN_KIND : gate_kind_name(kind),
		                  kind == GATE_ADVERSARIAL
		                      ? ": it has no contract, so what it found cannot be read"
		                      : "");
	else
		record->tally[TALLY_SKIPPED]++;
}

/* Only what came before it in the file tells whether an aside is known, so take decides. */
static bool
send_aside(struct record *record)
{
	const struct normalizer *normalizer = record->context;
	struct event_scratch *own = record->scratch;
	const struct source *source =
	    sources_aside(normalizer->sources, record->value, &own->scene);

	if (source == NULL || own->inside_known)
		return false;
	record->tally[TALLY_CHECKED] += normalizer->strict;
	report_send(record, &(struct report){.type = REPORT_ASIDE});
	buf_char(record->out, (char)(source - normalizer->sources->at));
	return true;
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

/* Whether text starts as an object or an array of them does, and not as "[{user}] left" does. */
static bool
opens_record(struct span text)
{
	text = span_trim(text);
	span_cut_among(&text, "[ \t\r\n");
	return span_take(&text, "{") && span_starts(span_trim(text), "\"");
}

/* The record or array that text holds; or NULL, once it is reported or counted. */
static const struct json *
parse_inner(struct record *record, struct span text, int depth)
{
	struct event_scratch *own = record->scratch;
	struct json_parser **parser = &own->parsers[depth];
	bool is_object = span_starts(span_trim(text), "{");
	struct fault fault;

	if (is_object || (span_starts(span_trim(text), "[") && holds_byte(text, '{'))) {
		if (*parser == NULL)
			*parser = xcalloc(1, sizeof **parser);
		const struct json *value = json_parse(*parser, text, &fault);
		if (value != NULL)
			return value;
		if (is_object || opens_record(text)) {
			report_unreadable(record, POLICY_BAD_ENVELOPE,
			                  "a record inside this one is malformed: ", fault.cause);
			return NULL;
		}
	}
	if (own->inside_known || is_plain_text(text))
		read_unknown(record, GATE_NONE);
	else
		report_unreadable(record, POLICY_BAD_ENVELOPE,
		                  "text inside this record has a brace, ",
		                  "so it may hold a cut or prefixed record");
	return NULL;
}

static bool
lies_too_deep(struct record *record, int depth)
{
	if (depth >= MAX_ENVELOPES)
		report_unreadable(record, POLICY_BAD_ENVELOPE, "envelopes lie more than 8 deep",
		                  "");
	return depth >= MAX_ENVELOPES;
}

static int read_inner(struct record *record, const char *envelope, const struct json *value,
                      int depth);

/* An array stands for its elements. In a known record, those that are strings may be prose. */
static int
read_elements(struct record *record, const char *envelope, const struct json *array, int depth)
{
	struct event_scratch *own = record->scratch;

	json_each (item, array) {
		if (own->inside_known && item->type < JSON_ARRAY &&
		    !opens_record(json_text(item, &own->scene.text)))
			continue;
		/* A string's parser must not be the one that holds this array. */
		if (item->type == JSON_STRING && lies_too_deep(record, depth + 1))
			return 0;
		if (read_inner(record, envelope, item, depth + (item->type == JSON_STRING)) < 0)
			return -1;
	}
	return 0;
}

static int
read_inner(struct record *record, const char *envelope, const struct json *value, int depth)
{
	struct buf *text = &((struct event_scratch *)record->scratch)->scene.text;
	const struct json *outer = record->value;

	if (value->type < JSON_ARRAY &&
	    (value = parse_inner(record, json_text(value, text), depth)) == NULL)
		return 0;
	if (value->type == JSON_ARRAY)
		return read_elements(record, envelope, value, depth);
	record->value = value;
	int status = read_record(record, envelope, depth + 1);
	record->value = outer;
	return status;
}

/* OTLP lets a sender put the same records under both its old name and its new one. */
static bool
was_in_another(const struct opening *opening, const struct json *value)
{
	struct digest id = digest_of(json_spelling(value));
	bool added;
	struct seen *seen = table_add(opening->seen, &id, &added);

	if (added)
		seen->envelope = opening->envelope;
	return seen->envelope != opening->envelope;
}

static int
read_wrapped(struct record *record, const struct opening *opening, const struct json *value,
             int depth)
{
	struct buf *text = &((struct event_scratch *)record->scratch)->scene.text;

	if (opening->seen != NULL && was_in_another(opening, value))
		return 0;
	if (opening->envelope->otlp) {
		text->len = 0;
		otlp_write_plain(text, value);
		if ((value = parse_inner(record, buf_view(text), depth)) == NULL)
			return 0;
	}
	return read_inner(record, opening->envelope->name, value, depth);
}

/* Read each value that the rest of the envelope's path leads to. */
static int
unwrap(struct record *record, const struct opening *opening, const struct json *value,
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
			if (unwrap(record, opening, item, path, depth) < 0)
				return -1;
		return 0;
	}
	return value != NULL ? read_wrapped(record, opening, value, depth) : 0;
}

static int
open_envelopes(struct record *record, const struct match *match, int depth)
{
	struct event_scratch *own = record->scratch;
	const char *outer = own->scene.envelope;
	bool inside_known = own->inside_known;
	struct table seen = TABLE_OF(struct seen, id);
	int status = 0;

	if (match->envelope_count > MAX_MATCHED) {
		report_unreadable(record, POLICY_BAD_ENVELOPE, "a record is more than 16 envelopes",
		                  " at once");
		return 0;
	}
	own->inside_known = match->reader != NULL;
	for (size_t i = 0; status == 0 && i < match->envelope_count; i++) {
		struct opening opening = {match->envelopes[i],
		                          match->envelope_count > 1 ? &seen : NULL};

		status = unwrap(record, &opening, record->value,
		                buf_view(&opening.envelope->records.names), depth);
	}
	own->inside_known = inside_known;
	own->scene.envelope = outer;
	table_free(&seen);
	return status;
}

/* Leave in as_runtime the report that the record gives as a runtime event, if any. */
static int
try_as_runtime(struct record *record, const struct source *source)
{
	struct event_scratch *own = record->scratch;
	struct buf *out = record->out;

	own->as_runtime.len = 0;
	if (!test_holds(source->runtime, record->value, &own->scene))
		return 0;
	record->out = &own->as_runtime;
	enum runtime_reading reading =
	    runtime_read(record, ((const struct normalizer *)record->context)->denied);
	record->out = out;
	return reading == RUNTIME_MALFORMED ? -1 : 0;
}

static int
read_sourced(struct record *record, const struct match *match, int depth)
{
	const struct sources *sources = ((const struct normalizer *)record->context)->sources;
	const struct source *reader = match->reader;
	struct event_scratch *own = record->scratch;

	if (match->envelope_count > 0 && !lies_too_deep(record, depth) &&
	    open_envelopes(record, match, depth) < 0)
		return -1;
	if (try_as_runtime(record, reader != NULL ? reader : match->first) < 0)
		return -1;
	struct span as_runtime = buf_view(&own->as_runtime);
	bool mapped = reader != NULL && suspect_send(record, sources, reader, &own->scene,
	                                             &own->attributes, as_runtime);

	record->tally[TALLY_CHECKED] += reader != NULL || as_runtime.len > 0;
	if (!mapped && as_runtime.len > 0)
		buf_span(record->out, as_runtime);
	if (reader != NULL)
		closing_send(record, sources, reader, &own->scene);
	return 0;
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
	struct match match;

	if (normalizer->run != NULL && is_of_another_run(record, normalizer->run)) {
		record->tally[TALLY_CHECKED]++;
		return 0;
	}
	enum gate_kind kind = gate_kind_of(record->value);

	scene->envelope = envelope_name;
	if (kind >= GATE_FIRST_CONTRACT)
		role = governed_read(record, kind, normalizer->denied);
	else if (sources_match(normalizer->sources, record->value, scene, &match))
		return read_sourced(record, &match, depth);

	/* GATE's records are read this way too, so that looking like one hides no refusal. */
	enum runtime_reading reading = runtime_read(record, normalizer->denied);
	if (reading == RUNTIME_MALFORMED)
		return -1;

	record->tally[TALLY_OUTCOMES] += role == GOVERNED_OUTCOME;
	if (reading == RUNTIME_VIOLATION || (reading == RUNTIME_BENIGN && kind == GATE_NONE))
		record->tally[TALLY_CHECKED]++;
	else if (kind >= GATE_FIRST_CONTRACT)
		record->tally[role == GOVERNED_AWAITING ? TALLY_AWAITING : TALLY_CHECKED]++;
	else if (kind != GATE_NONE || !send_aside(record))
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
