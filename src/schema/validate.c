#include <inttypes.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>

#include "base/memory.h"
#include "base/text.h"
#include "gate/kind.h"
#include "gate/result.h"
#include "schema/validate.h"
#include "json/parse.h"
#include "json/scan.h"

/* Our own records are numbered on from GATE's. */
enum { KIND_RESULT = GATE_KINDS, KIND_POLICY_RESULT, KIND_VIOLATION, KINDS };

enum { TALLY_CHECKED };

static const struct {
	const char *name, *contract;
} own_kinds[] = {
    {"gate result", "result"},
    {"policy result", "policy_result"},
    {"violation", "violation"},
};

struct validator {
	struct validate_options options;
	struct findings *findings;
	struct schema *given;
	struct buf no_array; /* why its type allows none, or empty */
	_Atomic(struct schema *) contracts[KINDS];
	pthread_mutex_t compiling;
	uint64_t checked;

	CACHE_GAP;
	uint64_t index; /* in an array that comes in parts: of the next element */
	size_t misses;  /* in held, which waits until the array has proved whole */
	struct buf held, message;
};

struct scratch {
	struct checker checker;
	struct buf message;
};

static int
kind_of(const struct json *record)
{
	enum gate_kind kind = gate_kind_of(record);

	if (kind != GATE_NONE)
		return (int)kind;
	if (looks_like_result(record))
		return KIND_RESULT;
	if (json_get(record, "policy_violations") != NULL)
		return KIND_POLICY_RESULT;
	int marks = (json_get(record, "policy") != NULL) + (json_get(record, "severity") != NULL) +
	            (json_get(record, "message") != NULL);

	return marks >= 2 ? KIND_VIOLATION : GATE_NONE;
}

static const char *
kind_name(int kind)
{
	return kind < GATE_KINDS ? gate_kind_name((enum gate_kind)kind)
	                         : own_kinds[kind - GATE_KINDS].name;
}

/* Compiled by the first thread that needs it. */
static const struct schema *
contract_of(struct validator *validator, int kind, struct fault *fault)
{
	struct schema *schema = validator->contracts[kind];
	struct buf uri = {0};

	if (schema != NULL)
		return schema;
	buf_printf(&uri, SCHEMA_BUILT_IN "%s.schema.json",
	           kind < GATE_KINDS ? gate_kind_contract((enum gate_kind)kind)
	                             : own_kinds[kind - GATE_KINDS].contract);
	pthread_mutex_lock(&validator->compiling);
	schema = validator->contracts[kind];
	if (schema == NULL)
		schema = schema_from_uri(buf_terminate(&uri), &validator->options.schema, fault);
	validator->contracts[kind] = schema;
	pthread_mutex_unlock(&validator->compiling);
	buf_free(&uri);
	return schema;
}

/* At the line where the value starts, which in an indented record is not the record's own. */
static void
report(struct record *record, const struct json *value, const char *policy, struct span message)
{
	struct fault place = {.line = record->line, .column = 1};
	const char *start = record->value->text;

	fault_advance(&place, (struct span){start, (size_t)(value->text - start)});
	struct finding finding = finding_broken(policy, message, record->file, place.line);

	finding_pack(record->out, &finding);
}

/* Report the misses of a check that gave this result, each after a name where there is one. */
static int
report_misses(struct record *record, int result, const char *name)
{
	struct scratch *scratch = record->scratch;

	for (size_t i = 0; result > 0 && i < scratch->checker.miss_count; i++) {
		const struct miss *miss = &scratch->checker.misses[i];

		scratch->message.len = 0;
		if (name != NULL)
			buf_printf(&scratch->message, "%s: ", name);
		buf_span(&scratch->message, buf_view(&miss->words));
		report(record, miss->value, POLICY_SCHEMA_INVALID, buf_view(&scratch->message));
	}
	return result < 0 ? -1 : 0;
}

static int
check(struct record *record, const struct schema *schema, const char *name)
{
	struct checker *checker = &((struct scratch *)record->scratch)->checker;

	return report_misses(record, schema_check(schema, record->value, checker, record->fault),
	                     name);
}

static void
report_unknown(struct record *record, int kind, struct buf *message)
{
	const struct json *type = json_get(record->value, "event_type");

	message->len = 0;
	if (record->value->type != JSON_OBJECT) {
		buf_printf(message, "expected a record, which is an object, found %s",
		           json_type_name(record->value));
	} else if (kind == GATE_UNKNOWN && type != NULL) {
		buf_string(message, "/event_type: no contract has the event type ");
		text_excerpt(message, json_spelling(type), 80);
	} else {
		buf_string(message, "no contract fits this record; check its event_type and "
		                    "schema_version, or give --schema");
	}
	report(record, record->value, POLICY_SCHEMA_UNKNOWN, buf_view(message));
}

static int
check_record(struct record *record)
{
	struct validator *validator = (struct validator *)record->context;
	struct scratch *scratch = record->scratch;

	if (validator->options.run != NULL) {
		const struct json *run = json_get(record->value, "run_id");

		if (json_type(run) == JSON_STRING && !json_is(run, validator->options.run))
			return 0;
	}
	record->tally[TALLY_CHECKED]++;
	if (validator->given != NULL)
		return check(record, validator->given, NULL);
	int kind = kind_of(record->value);

	if (kind < GATE_ADVERSARIAL) {
		report_unknown(record, kind, &scratch->message);
		return 0;
	}
	const struct schema *contract = contract_of(validator, kind, record->fault);

	return contract != NULL ? check(record, contract, kind_name(kind)) : -1;
}

static uint64_t
line_of_bracket(const struct record *first)
{
	const char *space = record_spaced(first).at;

	return first->line -
	       scan_newlines((struct span){space, (size_t)(first->value->text - space)});
}

/* Every element gets a note, so that take can count them. */
static int
check_element(struct record *record)
{
	const struct validator *validator = record->context;
	struct checker *checker = &((struct scratch *)record->scratch)->checker;

	if (record->element & FIRST_ELEMENT) {
		uint64_t line = line_of_bracket(record);

		buf_add(record->out, &line, sizeof line);
		record->tally[TALLY_CHECKED]++;
	}
	int result = schema_check_element(validator->given, record->value, checker, record->fault);

	if (result < 0)
		record_locate(record, record->value);
	return report_misses(record, result, NULL);
}

/* A note is a byte for record->element, then the line of an array that starts, and findings. */
static int
each(struct record *record)
{
	size_t start = record->out->len;

	buf_char(record->out, (char)record->element);
	if (record->element != 0)
		return check_element(record);
	int status = check_record(record);

	if (record->out->len == start + 1)
		record->out->len = start;
	return status;
}

static void
report_all(const struct validator *validator, struct note *note)
{
	while (note->bytes.len > 0) {
		struct finding finding = finding_unpack(note);

		findings_add(validator->findings, &finding);
	}
}

static void
hold(struct validator *validator, struct span message, const char *file, uint64_t line)
{
	struct finding finding = finding_broken(POLICY_SCHEMA_INVALID, message, file, line);

	finding_pack(&validator->held, &finding);
	validator->misses++;
}

static void
begin_array(struct validator *validator, struct note *note)
{
	uint64_t line;

	memcpy(&line, span_cut(&note->bytes, sizeof line).at, sizeof line);
	validator->index = validator->misses = validator->held.len = 0;
	if (validator->no_array.len > 0)
		hold(validator, buf_view(&validator->no_array), note->file, line);
}

static void
take_element(struct validator *validator, struct note *note, unsigned element)
{
	if (element & FIRST_ELEMENT)
		begin_array(validator, note);
	while (note->bytes.len > 0 && validator->misses < SCHEMA_MAX_MISSES) {
		struct finding finding = finding_unpack(note);

		validator->message.len = 0;
		buf_printf(&validator->message, "/%" PRIu64, validator->index);
		buf_span(&validator->message, finding.message);
		hold(validator, buf_view(&validator->message), finding.file, finding.line);
	}
	validator->index++;
	if (element & LAST_ELEMENT)
		report_all(validator, &(struct note){.bytes = buf_view(&validator->held)});
}

static int
take(struct note *note)
{
	unsigned element = (unsigned char)*span_cut(&note->bytes, 1).at;

	if (element != 0)
		take_element(note->context, note, element);
	else
		report_all(note->context, note);
	return 0;
}

static int
file_end(void *context, const char *file, const uint64_t *tally, struct fault *fault)
{
	(void)file;
	(void)fault;
	((struct validator *)context)->checked += tally[TALLY_CHECKED];
	return 0;
}

static void
scratch_free(void *memory)
{
	struct scratch *scratch = memory;

	checker_free(&scratch->checker);
	buf_free(&scratch->message);
}

struct validator *
validator_new(const struct validate_options *options, struct findings *findings,
              struct fault *fault)
{
	struct schema *given = NULL;

	if (options->schema_file != NULL &&
	    (given = schema_from_file(options->schema_file, &options->schema, fault)) == NULL)
		return NULL;
	struct validator *validator = xcalloc(1, sizeof *validator);

	validator->options = *options;
	validator->findings = findings;
	validator->given = given;
	if (given != NULL)
		schema_refuse_arrays(&validator->no_array, given);
	pthread_mutex_init(&validator->compiling, NULL);
	return validator;
}

enum stream_shape
validator_shape(const struct validator *validator)
{
	if (validator->given == NULL)
		return STREAM_RECORDS;
	return schema_checks_elements_alone(validator->given) ? STREAM_ELEMENTS : STREAM_VALUES;
}

struct stage
validator_stage(struct validator *validator)
{
	return (struct stage){
	    .context = validator,
	    .scratch_size = sizeof(struct scratch),
	    .scratch_free = scratch_free,
	    .each = each,
	    .take = take,
	    .file_end = file_end,
	};
}

int
validator_finish(const struct validator *validator, struct fault *fault)
{
	const char *run = validator->options.run;

	if (validator->checked > 0 || validator->options.allow_empty)
		return 0;
	*fault = (struct fault){0};
	return fault_set(fault, "no record%s%s to check; if that is expected, give --allow-empty",
	                 run != NULL ? " of run " : "", run != NULL ? run : "");
}

void
validator_free(struct validator *validator)
{
	for (int kind = 0; kind < KINDS; kind++)
		schema_free(validator->contracts[kind]);
	schema_free(validator->given);
	buf_free(&validator->no_array);
	buf_free(&validator->held);
	buf_free(&validator->message);
	pthread_mutex_destroy(&validator->compiling);
	free(validator);
}
