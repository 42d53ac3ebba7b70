#include <inttypes.h>

#include "base/text.h"
#include "events/reading.h"
#include "gate/severity.h"

static int
answer(struct note *question, struct buf *out)
{
	struct normalizer *normalizer = question->context;

	return suspect_map(&normalizer->mapper, question, out);
}

static void
take_aside(struct normalizer *normalizer, struct note *note)
{
	struct finding unknown =
	    finding_broken(POLICY_UNKNOWN_RECORD, SPAN(NO_KNOWN_KIND), note->file, note->line);

	if (normalizer->streams.last_lines[(size_t)*span_cut(&note->bytes, 1).at] != 0)
		return;
	if (normalizer->strict)
		findings_add(normalizer->findings, &unknown);
	else
		normalizer->stray_asides++;
}

static int
take(struct note *note)
{
	struct normalizer *normalizer = note->context;

	while (note->bytes.len > 0) {
		struct report report = report_unpack(note);
		struct note mapped = *note;

		if (report.type == REPORT_STREAM)
			open_streams_take(&normalizer->streams, note);
		else if (report.type == REPORT_ASIDE)
			take_aside(normalizer, note);
		else if (report.type != REPORT_SUSPECT)
			tracker_take(&normalizer->tracker, &report, note);
		else if (note_answer(note, &mapped.bytes) < 0 || take(&mapped) < 0)
			return -1;
	}
	return 0;
}

static bool
is_sensor(const struct normalizer *normalizer, const char *file)
{
	for (size_t i = 0; i < normalizer->sensors.count; i++)
		if (strcmp(normalizer->sensors.at[i], file) == 0)
			return true;
	return false;
}

static int
file_end(void *context, const char *file, const uint64_t *tally, struct fault *fault)
{
	struct normalizer *normalizer = context;
	uint64_t skipped = tally[TALLY_SKIPPED] + normalizer->stray_asides;

	normalizer->stray_asides = 0;
	open_streams_end_file(&normalizer->streams, file);
	if (tally[TALLY_TEXT] > 0)
		say("%s: skipped %" PRIu64 " line%s of plain text", file, tally[TALLY_TEXT],
		    plural(tally[TALLY_TEXT]));
	if (skipped > 0)
		say("%s: skipped %" PRIu64
		    " record%s of no known kind; --strict makes each a violation",
		    file, skipped, plural(skipped));
	normalizer->has_outcomes |= tally[TALLY_OUTCOMES] > 0;
	normalizer->has_run |= tally[TALLY_IN_RUN] > 0;
	if (tally[TALLY_CHECKED] > 0 || normalizer->allow_empty)
		return 0;
	if (tally[TALLY_AWAITING] == 0) {
		bool sensor = is_sensor(normalizer, file);

		/* A sensor whose records cannot be read was not quiet. */
		if (sensor && skipped == 0)
			return 0;
		*fault = (struct fault){.file = file};
		return fault_set(
		    fault, "no event to check; if that is expected, %sgive --allow-empty",
		    normalizer->hints_sensor && skipped == 0 ? "name this file with --sensor, or "
		                                             : "");
	}
	/* Their decisions may be in another file. */
	if (normalizer->awaiting == NULL)
		normalizer->awaiting = file;
	return 0;
}

struct stage
normalizer_stage(struct normalizer *normalizer)
{
	struct fault fault;

	check_denied(normalizer->denied);
	if (normalizer->denied != NULL) {
		severity_normalize(&normalizer->denied_level, span_of(normalizer->denied));
		normalizer->denied = buf_terminate(&normalizer->denied_level);
	}
	tracker_begin(&normalizer->tracker, normalizer->findings);
	if ((normalizer->sources = sources_load(normalizer->source_files, &fault)) == NULL)
		fault_die(&fault);
	open_streams_begin(&normalizer->streams, normalizer->sources, normalizer->findings);
	normalizer->mapper.sources = normalizer->sources;
	normalizer->mapper.denied = normalizer->denied;
	/* A mistake in a user's mapping shows now, whatever the input. */
	for (size_t i = 0; i < normalizer->sources->users; i++)
		if (mapper_prepare(&normalizer->mapper, i, &fault) < 0)
			fault_die(&fault);
	return (struct stage){
	    .context = normalizer,
	    .scratch_size = sizeof(struct event_scratch),
	    .scratch_free = event_scratch_free,
	    .each = read_event,
	    .unparsed = read_text_line,
	    .objects_only = true,
	    .answer = answer,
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
	mapper_free(&normalizer->mapper);
	open_streams_free(&normalizer->streams);
	sources_free(normalizer->sources);
	tracker_free(&normalizer->tracker);
	buf_free(&normalizer->denied_level);
}
