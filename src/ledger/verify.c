/* A note is a struct event, and then the message of its fault. */
#include <stdlib.h>

#include "base/memory.h"
#include "digest/deferred.h"
#include "gate/kind.h"
#include "ledger/ends.h"
#include "ledger/verify.h"

enum { TALLY_OTHERS, TALLY_CONTENT };

struct verifier {
	struct verify_options options;
	CACHE_GAP;
	struct chains chains;
	struct ledger_summary summary;
	struct digest *heads;
	uint64_t earlier_lines; /* in the files that have ended */
};

struct scratch {
	struct event_reader reader;
	struct deferred deferred;
};

struct verifier *
verifier_new(const struct verify_options *options, struct findings *findings)
{
	static const struct verify_options for_excerpts = {.excerpts = true, .hashes_only = true};
	struct verifier *verifier = xcalloc(1, sizeof *verifier);

	verifier->options = options->excerpts ? for_excerpts : *options;
	chains_begin(&verifier->chains, &verifier->options, findings);
	return verifier;
}

static bool
is_other_contract(const struct json *record)
{
	return !event_claimed(record) && gate_kind_of(record) >= GATE_ADVERSARIAL;
}

static int
check_record(struct record *record)
{
	const struct verifier *verifier = record->context;
	struct scratch *scratch = record->scratch;
	struct event_reader *reader = &scratch->reader;

	reader->deferred = &scratch->deferred;
	if (verifier->options.excerpts && !event_claimed(record->value))
		return 0;
	if (verifier->options.mixed && is_other_contract(record->value)) {
		record->tally[TALLY_OTHERS]++;
		if (verifier->options.segment)
			record->tally[TALLY_CONTENT] += table_hash(json_spelling(record->value));
		return 0;
	}

	struct event event = event_read_signed(reader, record->value, verifier->options.keys);
	if (event.is_signed && verifier->options.keys == NULL && !verifier->options.hashes_only)
		return fault_set(record->fault,
		                 "this event is signed; give --keys to check signatures, or "
		                 "--hashes-only to check hashes and links alone");
	if (!event.linked && is_other_contract(record->value))
		buf_printf(&reader->message, "; --mixed lets a GATE %s stand between events",
		           gate_kind_name(gate_kind_of(record->value)));
	buf_add(record->out, &event, sizeof event);
	buf_span(record->out, buf_view(&reader->message));
	return 0;
}

static bool
confirm_hashes(void *scratch)
{
	return deferred_confirm(&((struct scratch *)scratch)->deferred);
}

static void
scratch_free(void *memory)
{
	struct scratch *scratch = memory;

	event_reader_free(&scratch->reader);
	deferred_free(&scratch->deferred);
}

static int
note_torn_line(struct record *record, struct span line)
{
	static const struct event torn = {.fault = "gate.chain.torn"};

	(void)line;
	buf_add(record->out, &torn, sizeof torn);
	buf_printf(record->out, "torn line: %s", record->fault->cause);
	return 0;
}

static int
follow_link(struct note *note)
{
	struct verifier *verifier = note->context;
	struct observer observer = verifier->options.observer;
	struct span message = note->bytes;
	struct place place = {note->file, note->line};
	struct event event;

	memcpy(&event, span_cut(&message, sizeof event).at, sizeof event);
	verifier->summary.signed_events += event.is_signed;
	verifier->summary.content += fingerprint_of(&event.hash);
	chains_add(&verifier->chains, &event, message, place);
	if (event.signature_fault != NULL)
		chains_report(&verifier->chains, event.signature_fault, place, message);
	if (event.linked && observer.event != NULL)
		observer.event(observer.context, &event.hash, place,
		               verifier->earlier_lines + note->line);
	return 0;
}

static int
end_file(void *context, const char *file, const uint64_t *tally, struct fault *fault)
{
	struct verifier *verifier = context;

	(void)file, (void)fault;
	verifier->summary.others += tally[TALLY_OTHERS];
	verifier->summary.content += tally[TALLY_CONTENT];
	verifier->earlier_lines += tally[STREAM_TALLY_LINES];
	if (verifier->options.excerpts) {
		ends_check_excerpt(&verifier->chains);
		chains_clear(&verifier->chains);
	}
	return 0;
}

struct stage
verifier_stage(struct verifier *verifier)
{
	return (struct stage){
	    .context = verifier,
	    .scratch_size = sizeof(struct scratch),
	    .scratch_free = scratch_free,
	    .each = check_record,
	    .confirm = confirm_hashes,
	    .take = follow_link,
	    .unparsed = verifier->options.excerpts ? NULL : note_torn_line,
	    .file_end = end_file,
	};
}

struct ledger_summary
verifier_finish(struct verifier *verifier)
{
	struct chains *chains = &verifier->chains;
	struct ledger_summary *summary = &verifier->summary;

	if (!verifier->options.segment)
		ends_check_ledger(chains);
	summary->events = chains->events;
	summary->faults = chains->faults;
	summary->heads.at = verifier->heads = xcalloc(chains->count + 1, sizeof *verifier->heads);
	for (size_t i = 0; i < chains->count; i++)
		if (!chains->at[i].joined)
			verifier->heads[summary->heads.count++] = chains->at[i].head;
	return *summary;
}

struct chains *
verifier_chains(struct verifier *verifier)
{
	return &verifier->chains;
}

void
verifier_free(struct verifier *verifier)
{
	chains_free(&verifier->chains);
	free(verifier->heads);
	free(verifier);
}
