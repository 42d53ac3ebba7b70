#include <inttypes.h>

#include "base/rfc3339.h"
#include "base/text.h"
#include "gate/kind.h"
#include "link/layout.h"
#include "link/read.h"

/* One claim on its way out of a record. */
struct reading {
	struct record *record;
	struct claim_reader *reader;
	const struct link_options *options;
	const struct json *object; /* the record, or its step */
	struct claim claim;
};

void
claim_reader_free(void *scratch)
{
	struct claim_reader *reader = scratch;

	buf_free(&reader->text);
	buf_free(&reader->message);
}

const char *
claim_kind_name(enum claim_kind kind)
{
	return layouts[kind].name;
}

void
claim_fault(struct record *record, const char *policy, const char *format, ...)
{
	struct buf *message = &((struct claim_reader *)record->scratch)->message;
	va_list arguments;

	((struct claim_reader *)record->scratch)->faulty = true;
	message->len = 0;
	va_start(arguments, format);
	buf_vprintf(message, format, arguments);
	va_end(arguments);

	struct finding finding =
	    finding_broken(policy, buf_view(message), record->file, record->line);
	buf_char(record->out, NOTE_FINDING);
	finding_pack(record->out, &finding);
}

static const struct json *
value_at(const struct json *object, const struct place *place)
{
	for (size_t i = 0; i < 3 && place->path[i].len > 0; i++)
		object = json_find(object, place->path[i]);
	return object;
}

/* Report on a member of the object that is being read. Another run's faults are not ours. */
static void
blame(struct reading *reading, const char *policy, const struct place *place, const char *problem)
{
	struct buf *subject = &reading->reader->text;

	if (reading->claim.sort.flags & CLAIM_FOREIGN)
		return;
	subject->len = 0;
	if (reading->claim.sort.kind == CLAIM_STEP)
		buf_printf(subject, "trace step %" PRId64 "'s ", reading->claim.time);
	else
		buf_printf(subject, "the %s's ", claim_kind_name(reading->claim.sort.kind));
	for (size_t i = 0; i < 3 && place->path[i].len > 0; i++)
		buf_printf(subject, "%s%s", i > 0 ? "." : "", place->path[i].at);
	claim_fault(reading->record, policy, "%s %s", buf_terminate(subject), problem);
}

/* The string at a place, or NULL. Null is as good as absent. */
static const struct json *
string_at(struct reading *reading, const struct place *place, enum need need)
{
	const struct json *value = value_at(reading->object, place);

	if (json_type(value) == JSON_STRING)
		return value;
	if (json_type(value) > JSON_NULL)
		blame(reading, "gate.link.malformed", place, "is not a string");
	else if (need == REQUIRED ||
	         (need == FOR_TOOL_CALLS && reading->claim.sort.action == ON_TOOL))
		blame(reading, "gate.link.malformed", place, "is missing");
	return NULL;
}

static void
read_word(struct reading *reading, const struct word_place *word)
{
	const struct json *value = string_at(reading, &word->place, word->need);
	const struct meaning *meaning = word->meanings;

	while (meaning->word != NULL && !json_is(value, meaning->word))
		meaning++;
	if (value != NULL && meaning->word == NULL)
		blame(reading, "gate.link.malformed", &word->place,
		      "is no value that GATE defines");
	reading->claim.sort.action |= meaning->action;
	reading->claim.sort.outcome |= meaning->outcome;
	reading->claim.sort.flags |= meaning->flags;
}

static bool
is_listed(struct arguments list, struct span text)
{
	for (size_t i = 0; i < list.count; i++)
		if (span_is(text, list.at[i]))
			return true;
	return false;
}

static void
read_field(struct reading *reading, const struct field_place *field)
{
	const struct json *value = string_at(reading, &field->place, field->need);
	struct arguments bundles = reading->options->bundles;

	if (value == NULL)
		return;
	struct span text = json_text(value, &reading->reader->text);
	struct print print = print_of(&reading->reader->prints, (uint8_t)(field->field + 1), text);
	struct print *stated = &reading->claim.values[field->field];

	if (field->field == FIELD_POLICY_BUNDLE && bundles.count > 0 && !is_listed(bundles, text))
		blame(reading, "gate.link.unlisted-bundle", &field->place,
		      "is not one of --bundle");
	if (print_stated(*stated) && memcmp(stated, &print, sizeof print) != 0)
		blame(reading, "gate.link.mismatch", &field->place,
		      "differs from the one at its top");
	*stated = print;
}

static void
read_layout(struct reading *reading)
{
	const struct layout *layout = &layouts[reading->claim.sort.kind];

	for (const struct word_place *word = layout->words; word->place.path[0].len > 0; word++)
		read_word(reading, word);
	for (const struct field_place *field = layout->fields; field->place.path[0].len > 0;
	     field++)
		read_field(reading, field);
}

/* The most microseconds that a sound time may have lost by being written to fewer digits. */
static int64_t
digits_cut(struct span time)
{
	int64_t unit = 1000000;

	span_cut(&time, sizeof "2026-03-01T10:00:05" - 1);
	if (span_take(&time, "."))
		for (size_t i = 0; unit > 1 && ascii_digit(time.at[i]); i++)
			unit /= 10;
	return unit - 1;
}

/* A response gets the latest time that it may mean, since approvals often have a finer clock. */
static int64_t
read_time(struct reading *reading, struct place place, enum need need)
{
	const struct json *value = string_at(reading, &place, need);
	int64_t time;

	if (value == NULL)
		return NO_TIME;
	struct span text = json_text(value, &reading->reader->text);
	if (rfc3339_read(text, &time))
		return reading->claim.sort.kind == CLAIM_RESPONSE ? time + digits_cut(text) : time;
	blame(reading, "gate.link.malformed", &place, "is not an RFC 3339 date and time");
	return NO_TIME;
}

/* A decision lists objects, and a response their types. Only "required": false waives one. */
static void
read_obligations(struct reading *reading, const char *holder)
{
	const struct json *list = json_get_in(reading->object, holder, "obligations");

	if (json_type(list) != JSON_ARRAY && reading->claim.sort.kind == CLAIM_DECISION)
		blame(reading, "gate.link.malformed",
		      &(struct place){{span_of(holder), SPAN("obligations")}}, "is not an array");
	json_each (item, list) {
		if (!json_is(item->type == JSON_OBJECT ? json_get(item, "type") : item,
		             "hitl_approval"))
			continue;
		reading->claim.sort.flags |= CLAIM_LISTS_APPROVAL;
		if (json_type(json_get(item, "required")) != JSON_FALSE)
			reading->claim.sort.flags |= CLAIM_NEEDS_APPROVAL;
	}
}

static void
identify_by_pair(struct reading *reading, enum field first, enum field second)
{
	struct print *values = reading->claim.values, pair[] = {values[first], values[second]};

	values[FIELD_PAIR] = print_of(&reading->reader->prints, FIELDS + 1,
	                              (struct span){(const char *)pair, sizeof pair});
}

static void
add_claim(struct reading *reading)
{
	if (reading->reader->faulty)
		reading->claim.sort.flags |= CLAIM_FAULTY;
	reading->reader->faulty = false;
	buf_char(reading->record->out, NOTE_CLAIM);
	buf_add(reading->record->out, &reading->claim, sizeof reading->claim);
}

/* Whether the id or nonce in this field falls to our shard. */
static bool
holds_id(struct reading *reading, enum field field)
{
	const struct field_place *id = layouts[reading->claim.sort.kind].fields;

	if (reading->options->shard.count <= 1)
		return true;
	while (id->field != field)
		id++;
	return shard_holds(reading->options->shard, value_at(reading->object, &id->place),
	                   &reading->reader->text);
}

/* Claim only one id and its run, which is all that the rules across runs compare. */
static void
add_bare_id(struct reading *reading, enum field field)
{
	struct reading bare = *reading;

	bare.claim.sort.flags = (reading->claim.sort.flags & CLAIM_UNASKED) | CLAIM_FOREIGN;
	for (enum field other = 0; other < FIELDS; other++)
		if (other != field && other != FIELD_RUN)
			bare.claim.values[other] = (struct print){{0}};
	add_claim(&bare);
}

/* What a step of no tool call names may be missing, so only the id's shard sees it stray. */
static void
add_step(struct reading *reading)
{
	bool shared = reading->options->shard.count > 1 && reading->claim.sort.action != ON_TOOL;

	reading->claim.sort.flags |= shared ? CLAIM_ID_ELSEWHERE : 0;
	if (!(reading->claim.sort.flags & CLAIM_FOREIGN))
		add_claim(reading);
	for (enum field field = FIELD_DECISION; shared && field <= FIELD_EVENT; field++)
		if (print_stated(reading->claim.values[field]) && holds_id(reading, field))
			add_bare_id(reading, field);
}

/* A step claims, besides its own, all that its trace states. */
static void
read_steps(struct reading *reading)
{
	const struct json *steps = json_get(reading->object, "steps");
	struct claim trace = reading->claim;
	int64_t number = 0, index;
	bool counting = true;

	if (json_type(steps) != JSON_ARRAY) {
		blame(reading, "gate.link.malformed", &(struct place){{SPAN("steps")}},
		      "is not an array");
		reading->reader->faulty = false;
		return;
	}
	trace.values[FIELD_PAIR] = (struct print){{0}};
	trace.sort.kind = CLAIM_STEP;
	json_each (step, steps) {
		reading->object = step;
		reading->claim = trace;
		reading->claim.time = ++number;
		if (counting &&
		    !(json_integer(json_get(step, "step_index"), &index) && index == number)) {
			blame(reading, "gate.link.step-index",
			      &(struct place){{SPAN("step_index")}},
			      "is another number: steps count from 1, without gaps");
			counting = false;
		}
		read_layout(reading);
		add_step(reading);
	}
}

static void
read_particulars(struct reading *reading)
{
	struct claim *claim = &reading->claim;
	enum claim_kind kind = claim->sort.kind;

	if (kind != CLAIM_TRACE && kind != CLAIM_EVENT)
		claim->time = read_time(reading, (struct place){{SPAN("time")}}, REQUIRED);
	if (kind == CLAIM_DECISION || kind == CLAIM_RESPONSE) {
		read_obligations(reading, kind == CLAIM_DECISION ? "result" : "policy");
	} else if (kind == CLAIM_APPROVAL) {
		claim->expires = read_time(
		    reading, (struct place){{SPAN("decision"), SPAN("expires_at")}}, OPTIONAL);
	} else if (kind == CLAIM_TRACE) {
		identify_by_pair(reading, FIELD_RUN, FIELD_TRACE);
	} else if (kind == CLAIM_MESSAGE) {
		struct place expiry = {{SPAN("protocol"), SPAN("expires_at")}};

		if (read_time(reading, expiry, REQUIRED) < claim->time && claim->time != NO_TIME)
			blame(reading, "gate.link.expired", &expiry,
			      "is before the time it was sent");
		identify_by_pair(reading, FIELD_AGENT, FIELD_PAIR);
	}
}

static enum claim_kind
kind_of(const struct json *record)
{
	switch (gate_kind_of(record)) {
	case GATE_TOOL_REQUEST:
		return CLAIM_REQUEST;
	case GATE_POLICY_DECISION:
		return CLAIM_DECISION;
	case GATE_TOOL_RESPONSE:
		return CLAIM_RESPONSE;
	case GATE_LEDGER_EVENT:
		return CLAIM_EVENT;
	case GATE_APPROVAL:
		return CLAIM_APPROVAL;
	case GATE_REPLAY_TRACE:
		return CLAIM_TRACE;
	case GATE_AGENT_MESSAGE:
		return CLAIM_MESSAGE;
	default:
		return CLAIM_KINDS;
	}
}

static void
read_own(struct reading *reading)
{
	enum claim_kind kind = reading->claim.sort.kind;

	read_layout(reading);
	read_particulars(reading);
	check_own_hashes(reading->record, kind, reading->options->redacted);
	/* A trace's id includes its run, so it never falls elsewhere. */
	if (kind != CLAIM_TRACE && id_field(kind) != FIELDS && !holds_id(reading, id_field(kind)))
		reading->claim.sort.flags |= CLAIM_ID_ELSEWHERE;
	add_claim(reading);
	reading->record->tally[TALLY_OWN_RECORDS]++;
	if (kind == CLAIM_TRACE)
		read_steps(reading);
}

/* Ids and nonces are unique across all input, so those of other runs count too. */
static void
read_foreign(struct reading *reading)
{
	enum claim_kind kind = reading->claim.sort.kind;

	reading->claim.sort.flags |= CLAIM_FOREIGN;
	if (kind == CLAIM_TRACE) {
		if (reading->claim.sort.flags & CLAIM_UNASKED)
			return;
		read_layout(reading);
		read_steps(reading);
	} else if (id_field(kind) != FIELDS && holds_id(reading, id_field(kind))) {
		read_layout(reading);
		read_particulars(reading);
		add_bare_id(reading, id_field(kind));
	}
}

void
claims_read(struct record *record, const struct link_options *options)
{
	enum claim_kind kind = kind_of(record->value);

	if (kind == CLAIM_KINDS)
		return;
	const struct json *run = json_get(record->value, "run_id");
	bool asked =
	    options->run == NULL || json_type(run) != JSON_STRING || json_is(run, options->run);
	struct reading reading = {
	    record, record->scratch, options, record->value,
	    .claim.sort = {(uint8_t)kind, .flags = asked ? 0 : CLAIM_UNASKED}};

	record->tally[TALLY_RECORDS] += asked;
	record->tally[TALLY_EVENTS] += asked && kind == CLAIM_EVENT;
	if (asked && shard_holds(options->shard, run, &reading.reader->text))
		read_own(&reading);
	else
		read_foreign(&reading);
}
