/* gate-chain check-proof: check that a signed checkpoint covers one event, without the ledger. */
#include <inttypes.h>

#include "base/output.h"
#include "cmd/gate-chain.h"
#include "ledger/event.h"
#include "tree/proof.h"

/* The event that the proof is said to be of. */
struct subject {
	struct event event;
	struct place place;
	struct buf message;
};

static int
read_event(struct record *record)
{
	struct event_reader *reader = record->scratch;
	struct event event = event_read(reader, record->value);

	buf_add(record->out, &event, sizeof event);
	buf_span(record->out, buf_view(&reader->message));
	return 0;
}

static int
keep_event(struct note *note)
{
	struct subject *subject = note->context;

	if (subject->place.file != NULL)
		return fault_set(note->fault,
		                 "a second record: give only the event that is proven");
	memcpy(&subject->event, span_cut(&note->bytes, sizeof subject->event).at,
	       sizeof subject->event);
	buf_span(&subject->message, note->bytes);
	subject->place = (struct place){note->file, note->line};
	return 0;
}

static void
free_reader(void *scratch)
{
	event_reader_free(scratch);
}

static void
read_subject(struct subject *subject, struct arguments files)
{
	const struct stream stream = {
	    .files = files,
	    .shape = STREAM_RECORDS,
	    .stages = {{.context = subject,
	                .scratch_size = sizeof(struct event_reader),
	                .scratch_free = free_reader,
	                .each = read_event,
	                .take = keep_event}},
	};

	stream_run_or_die(&stream);
	if (subject->place.file == NULL)
		die("%s: there is no event to check the proof of", files.count ? *files.at : "-");
}

static void
judge(struct subject *subject, const struct proof *proof, struct findings *findings)
{
	const struct checkpoint *checkpoint = &proof->checkpoint;
	struct place place = subject->place;

	if (subject->event.fault != NULL)
		findings_broken(findings, subject->event.fault, place.file, place.line, "%s",
		                buf_terminate(&subject->message));
	else if (!tree_includes(&checkpoint->root, checkpoint->size, &subject->event.hash,
	                        &proof->path))
		findings_broken(
		    findings, "gate.chain.proof-mismatch", place.file, place.line,
		    "another event, or an edited proof: %s does not lead from this event "
		    "to its checkpoint",
		    checkpoint->file);
}

static void
say_what_holds(const struct subject *subject, const struct proof *proof)
{
	const struct checkpoint *checkpoint = &proof->checkpoint;

	say("the proof holds: this is event %" PRIu64 " of %" PRIu64 " in the checkpoint of %.*s",
	    proof->path.index + 1, checkpoint->size, (int)checkpoint->origin.len,
	    checkpoint->origin.at);
	if (subject->event.is_signed)
		say("not proven: the event's own signature, which gate-sign verify checks");
}

int
check_proof_main(int argc, char **argv)
{
	struct anchor anchor = {0};
	struct findings findings = {0};
	struct subject subject = {0};
	struct proof proof;
	struct lines lines;
	struct fault fault = {0};
	const struct option options[] = {
	    OPTION_CHECKPOINT_KEY(anchor.key_file),
	    OPTION_ORIGIN(anchor.origin),
	    OPTION_COLLECT(findings),
	    {0},
	};
	const struct command command = {
	    .name = "gate-chain check-proof",
	    .operands = "PROOF [EVENT]",
	    .summary = "Check that a proof leads from an event to a signed checkpoint.",
	    .options = options,
	};
	struct arguments files = options_parse(&command, argc, argv);

	if (anchor.key_file == NULL || files.count < 1 || files.count > 2)
		usage_error("--checkpoint-key is needed, with one proof and at most one event");
	if (anchor_open(&anchor, &fault) < 0 ||
	    lines_load(&lines, &anchor.text, *files.at, &fault) < 0 ||
	    proof_parse(&proof, &lines) < 0)
		fault_die(&fault);
	read_subject(&subject, (struct arguments){files.at + 1, files.count - 1});
	anchor.checkpoint = proof.checkpoint;
	if (!anchor_report_untrusted(&anchor, &findings))
		judge(&subject, &proof, &findings);

	bool holds = findings.count == 0;
	findings_finish(&findings);
	int status = output_close(holds ? EXIT_HOLDS : EXIT_BROKEN);

	if (holds)
		say_what_holds(&subject, &proof);
	else
		say("the proof does not hold");
	buf_free(&subject.message);
	anchor_free(&anchor);
	return status;
}
