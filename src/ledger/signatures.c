/* A note is a sequence of packed findings. */
#include "ledger/signatures.h"
#include "ledger/event.h"
#include "sign/content.h"

static void
note_fault(struct record *record, const char *policy)
{
	const struct event_reader *reader = record->scratch;

	if (policy == NULL)
		return;
	struct finding finding =
	    finding_broken(policy, buf_view(&reader->message), record->file, record->line);
	finding_pack(record->out, &finding);
}

static void
check_event(struct record *record, const struct keyring *keys)
{
	struct event event = event_read_signed(record->scratch, record->value, keys);

	record->tally[SIGNATURES_OF_EVENTS]++;
	note_fault(record, event.fault != NULL ? event.fault : event.signature_fault);
}

static void
check_content(struct record *record, const struct keyring *keys, enum gate_kind kind)
{
	struct event_reader *reader = record->scratch;
	struct signature_check check = {keys, &reader->tools, &reader->message,
	                                gate_kind_name(kind)};

	record->tally[kind == GATE_APPROVAL ? SIGNATURES_OF_APPROVALS : SIGNATURES_OF_MESSAGES]++;
	reader->message.len = 0;
	note_fault(record, content_check(&check, record->value, kind));
}

static int
check_record(struct record *record)
{
	const struct signature_checker *checker = record->context;

	if (record_require_object(record) < 0)
		return -1;
	if (checker->run != NULL) {
		const struct json *run = json_get(record->value, "run_id");

		if (json_type(run) == JSON_STRING && !json_is(run, checker->run))
			return 0;
	}
	enum gate_kind kind = gate_kind_of(record->value);
	bool is_event = !checker->skip_events && event_claimed(record->value);

	if (is_event)
		check_event(record, checker->keys);
	if (content_is_signed(kind))
		check_content(record, checker->keys, kind);
	else if (!is_event)
		record->tally[SIGNATURES_NOT_DUE]++;
	return 0;
}

static int
report(struct note *note)
{
	struct signature_checker *checker = note->context;

	while (note->bytes.len > 0) {
		struct finding finding = finding_unpack(note);

		findings_add(checker->findings, &finding);
		checker->faults++;
	}
	return 0;
}

static int
add_counts(void *context, const char *file, const uint64_t *tally, struct fault *fault)
{
	struct signature_checker *checker = context;

	(void)file, (void)fault;
	for (size_t i = 0; i < SIGNATURE_COUNTS; i++)
		checker->counts[i] += tally[i];
	return 0;
}

struct stage
signature_checker_stage(struct signature_checker *checker)
{
	return (struct stage){
	    .context = checker,
	    .scratch_size = sizeof(struct event_reader),
	    .scratch_free = event_reader_free,
	    .each = check_record,
	    .take = report,
	    .file_end = add_counts,
	};
}
