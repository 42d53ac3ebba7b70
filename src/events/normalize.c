#include <inttypes.h>

#include "base/text.h"
#include "events/governed.h"
#include "events/normalize.h"
#include "events/runtime.h"
#include "gate/severity.h"

enum tally { TALLY_CHECKED, TALLY_OUTCOMES, TALLY_AWAITING, TALLY_SKIPPED, TALLY_IN_RUN };

static void
read_unknown(struct record *record, enum gate_kind kind)
{
	const struct normalizer *normalizer = record->context;
	struct draft *draft = record->scratch;

	record->tally[normalizer->strict ? TALLY_CHECKED : TALLY_SKIPPED]++;
	if (!normalizer->strict)
		return;
	draft->message.len = 0;
	buf_string(&draft->message,
	           kind == GATE_NONE ? "record of no known kind" : gate_kind_name(kind));
	report_broken(record, "gate.normalize.unknown-record");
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
each(struct record *record)
{
	const struct normalizer *normalizer = record->context;

	if (record->value->type != JSON_OBJECT)
		return record_require_object(record);
	if (normalizer->run != NULL && is_of_another_run(record, normalizer->run)) {
		record->tally[TALLY_CHECKED]++;
		return 0;
	}
	enum gate_kind kind = gate_kind_of(record->value);
	enum governed_role role = GOVERNED_OTHER;
	if (kind >= GATE_FIRST_CONTRACT)
		role = governed_read(record, kind, normalizer->denied);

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

static int
take(struct note *note)
{
	struct normalizer *normalizer = note->context;

	tracker_take(&normalizer->tracker, note);
	return 0;
}

static int
file_end(void *context, const char *file, const uint64_t *tally, struct fault *fault)
{
	struct normalizer *normalizer = context;
	uint64_t skipped = tally[TALLY_SKIPPED];

	if (skipped > 0)
		say("%s: skipped %" PRIu64
		    " record%s of no known kind; --strict makes each a violation",
		    file, skipped, plural(skipped));
	normalizer->has_outcomes |= tally[TALLY_OUTCOMES] > 0;
	normalizer->has_run |= tally[TALLY_IN_RUN] > 0;
	if (tally[TALLY_CHECKED] > 0 || normalizer->allow_empty)
		return 0;
	if (tally[TALLY_AWAITING] == 0) {
		*fault = (struct fault){.file = file};
		return fault_set(fault,
		                 "no event to check; if that is expected, give --allow-empty");
	}
	/* Their decisions may be in another file. */
	if (normalizer->awaiting == NULL)
		normalizer->awaiting = file;
	return 0;
}

struct stage
normalizer_stage(struct normalizer *normalizer)
{
	check_denied(normalizer->denied);
	if (normalizer->denied != NULL) {
		severity_normalize(&normalizer->denied_level, span_of(normalizer->denied));
		normalizer->denied = buf_terminate(&normalizer->denied_level);
	}
	tracker_begin(&normalizer->tracker, normalizer->findings);
	return (struct stage){
	    .context = normalizer,
	    .scratch_size = sizeof(struct draft),
	    .scratch_free = draft_free,
	    .each = each,
	    .take = take,
	    .file_end = file_end,
	};
}

int
normalizer_finish(struct normalizer *normalizer, struct fault *fault)
{
	if (normalizer->run != NULL && !normalizer->has_run && !normalizer->allow_empty) {
		*fault = (struct fault){0};
		return fault_set(fault, "the input holds no record of run %s", normalizer->run);
	}
	if (normalizer->awaiting != NULL && !normalizer->has_outcomes) {
		*fault = (struct fault){.file = normalizer->awaiting};
		return fault_set(fault, "GATE's ledger events and requests record no outcomes; add "
		                        "the policy decisions, or give --allow-empty");
	}
	tracker_finish(&normalizer->tracker);
	return 0;
}

void
normalizer_free(struct normalizer *normalizer)
{
	tracker_free(&normalizer->tracker);
	buf_free(&normalizer->denied_level);
}
