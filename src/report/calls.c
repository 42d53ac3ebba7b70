#include <errno.h>
#include <stdlib.h>

#include "base/memory.h"
#include "base/rfc3339.h"
#include "gate/kind.h"
#include "report/calls.h"
#include "json/write.h"

/* A note. A decision's run and tool follow it, or else the start of a payload. */
struct sighting {
	enum call_part part;
	enum call_outcome outcome;
	int64_t time;
	uint64_t id, request, run, tool;
};

struct name {
	uint64_t key;
	uint32_t number;
};

struct detail {
	uint64_t key;
	uint64_t offset : 44, len : 16, outcome : 4;
};

void
calls_begin(struct calls *calls, struct store *store, bool payloads)
{
	*calls = (struct calls){.store = store,
	                        .payloads = payloads,
	                        .runs.numbers = TABLE_OF(struct name, key),
	                        .tools.numbers = TABLE_OF(struct name, key),
	                        .details = TABLE_OF(struct detail, key)};
}

static uint64_t
key_of(const struct json *value, struct buf *scratch)
{
	return text_key(value_label(value, scratch));
}

static enum call_outcome
decided(const struct json *decision)
{
	return json_is(decision, "allow")            ? CALL_ALLOWED
	       : json_is(decision, "deny")           ? CALL_DENIED
	       : json_is(decision, "invariant_halt") ? CALL_HALTED
	                                             : CALL_UNKNOWN;
}

static enum call_outcome
answered(const struct json *response)
{
	const struct json *status = json_get_in(response, "tool", "status");

	if (json_is(json_get_in(response, "policy", "decision"), "hitl_pending"))
		return CALL_PENDING;
	if (json_is(status, "error") || json_is(status, "timeout"))
		return CALL_ERRED;
	return json_is(status, "success")  ? CALL_SUCCEEDED
	       : json_is(status, "denied") ? CALL_REFUSED
	                                   : CALL_ALLOWED;
}

static void
note_decision(const struct calls *calls, struct record *record, struct buf *scratch)
{
	const struct json *value = record->value;
	const struct json *run = json_get(value, "run_id"),
	                  *tool = json_get_in(value, "action", "tool_name");
	struct sighting sighting = {
	    .part = PART_DECISION,
	    .outcome = decided(json_get_in(value, "result", "decision")),
	    .id = key_of(json_get(value, "decision_id"), scratch),
	    .request =
	        calls->payloads ? key_of(json_get_in(value, "inputs", "request_hash"), scratch) : 0,
	    .run = key_of(run, scratch),
	    .tool = key_of(tool, scratch),
	};

	if (!rfc3339_read(json_text(json_get(value, "time"), scratch), &sighting.time))
		sighting.time = NO_TIME;
	buf_add(record->out, &sighting, sizeof sighting);
	buf_pack(record->out, value_label(run, scratch));
	buf_pack(record->out, value_label(tool, scratch));
}

static void
note_detail(struct record *record, struct sighting sighting, const struct json *payload)
{
	struct buf *out = record->out;

	buf_add(out, &sighting, sizeof sighting);
	/* One byte past the limit is enough to show that it must be cut. */
	size_t end = out->len + REPORT_PAYLOAD_BYTES + 1;

	if (payload != NULL)
		json_write_compact(out, payload);
	if (out->len > end)
		out->len = end;
}

void
calls_each(const struct calls *calls, struct record *record, struct buf *scratch)
{
	const struct json *value = record->value;
	enum gate_kind kind = gate_kind_of(value);

	if (kind == GATE_POLICY_DECISION)
		note_decision(calls, record, scratch);
	else if (kind == GATE_TOOL_RESPONSE)
		note_detail(record,
		            (struct sighting){
		                .part = PART_RESPONSE,
		                .outcome = answered(value),
		                .id = key_of(json_get_in(value, "policy", "decision_id"), scratch)},
		            calls->payloads ? json_get_in(value, "outputs", "payload_redacted")
		                            : NULL);
	else if (kind == GATE_TOOL_REQUEST && calls->payloads)
		note_detail(
		    record,
		    (struct sighting){
		        .part = PART_REQUEST,
		        .id = key_of(json_get_in(value, "hashes", "request_hash"), scratch)},
		    json_get_in(value, "inputs", "payload"));
}

static uint32_t
number_name(struct names *names, struct store *store, uint64_t key, struct span text)
{
	bool added;
	struct name *name = table_add(&names->numbers, &key, &added);

	if (added) {
		name->number = (uint32_t)names->numbers.count - 1;
		names->at = xgrow(names->at, &names->room, names->numbers.count, sizeof *names->at);
		names->at[name->number] = store_text(store, text, REPORT_NAME_BYTES);
	}
	return name->number;
}

static void
take_decision(struct calls *calls, const struct sighting *sighting, struct span names)
{
	struct span run = span_unpack(&names), tool = span_unpack(&names);

	calls->decisions =
	    xgrow(calls->decisions, &calls->room, calls->count + 1, sizeof *calls->decisions);
	calls->decisions[calls->count++] = (struct decision){
	    .time = sighting->time,
	    .id = sighting->id,
	    .request = sighting->request,
	    .run = number_name(&calls->runs, calls->store, sighting->run, run),
	    .tool = number_name(&calls->tools, calls->store, sighting->tool, tool),
	    .outcome = (uint8_t)sighting->outcome,
	};
}

static _Noreturn void
spool_failed(void)
{
	die("cannot keep payloads in a temporary file: %s", strerror(errno));
}

/* A place alone is not enough, since one line may hold many records. */
static uint64_t
detail_key(uint64_t id, const char *file, uint64_t line)
{
	return id ^ place_key(span_of(file), line);
}

static void
take_detail(struct calls *calls, const struct sighting *sighting, const struct note *note)
{
	uint64_t key = detail_key(sighting->id, note->file, note->line);
	struct span payload = note->bytes;
	bool added;
	struct detail *detail = table_add(&calls->details, &key, &added);

	if (!added && sighting->outcome == CALL_PENDING)
		return;
	*detail = (struct detail){key, calls->spooled & 0xfffffffffffU, payload.len & 0xffffU,
	                          sighting->outcome & 0xfU};
	if (payload.len == 0)
		return;
	if (calls->spool == NULL && (calls->spool = tmpfile()) == NULL)
		spool_failed();
	if (fwrite(payload.at, payload.len, 1, calls->spool) != 1)
		spool_failed();
	calls->spooled += payload.len;
}

void
calls_take(struct calls *calls, struct note *note)
{
	struct sighting sighting;

	if (note->bytes.len == 0)
		return;
	memcpy(&sighting, span_cut(&note->bytes, sizeof sighting).at, sizeof sighting);
	if (sighting.part == PART_DECISION)
		take_decision(calls, &sighting, note->bytes);
	else
		take_detail(calls, &sighting, note);
}

static const struct detail *
find_detail(const struct calls *calls, const struct linked_call *call, enum call_part part)
{
	const struct decision *decision = &calls->decisions[call->ordinal];
	struct link_place place = call->parts[part];

	if (place.file == NULL)
		return NULL;
	uint64_t key = detail_key(part == PART_REQUEST ? decision->request : decision->id,
	                          place.file, place.line);

	return table_find(&calls->details, &key);
}

enum call_outcome
calls_outcome(const struct calls *calls, const struct linked_call *call)
{
	enum call_outcome outcome = calls->decisions[call->ordinal].outcome;
	const struct detail *response = find_detail(calls, call, PART_RESPONSE);

	return outcome == CALL_ALLOWED && response != NULL ? (enum call_outcome)response->outcome
	                                                   : outcome;
}

struct span
calls_payload(struct calls *calls, const struct linked_call *call, enum call_part part)
{
	const struct detail *detail = find_detail(calls, call, part);
	char payload[REPORT_PAYLOAD_BYTES + 1];

	if (detail == NULL || detail->len == 0)
		return SPAN("");
	if (fseeko(calls->spool, (off_t)detail->offset, SEEK_SET) != 0 ||
	    fread(payload, detail->len, 1, calls->spool) != 1)
		spool_failed();
	return store_text(calls->store, (struct span){payload, detail->len}, REPORT_PAYLOAD_BYTES);
}

void
calls_free(struct calls *calls)
{
	free(calls->decisions);
	free(calls->runs.at);
	free(calls->tools.at);
	table_free(&calls->runs.numbers);
	table_free(&calls->tools.numbers);
	table_free(&calls->details);
	if (calls->spool != NULL)
		(void)fclose(calls->spool);
}
