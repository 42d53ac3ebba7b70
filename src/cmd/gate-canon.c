/* gate-canon: write each value in canonical form. */
#include <inttypes.h>

#include "base/output.h"
#include "cmd/canon-options.h"
#include "json/scan.h"

enum { TALLY_VALUES };

struct job {
	struct canon_options form;
	uint64_t values, other_forms;
	uint64_t line, passed; /* of the value at hand: where it starts, and its bytes so far */
	bool told;             /* that it is not canonical */
};

/* What --check notes of a value that is not canonical, and of each part of a long array. */
struct comparison {
	uint64_t line;
	size_t shared; /* with the canonical form, from the start */
	bool differs, starts_value;
};

static int
write_value(struct record *record)
{
	const struct job *job = record->context;

	if (record_canon(record->out, record, record->value, &job->form) < 0)
		return -1;
	if (ends_value(record->element))
		buf_char(record->out, '\n');
	return 0;
}

static int
check_value(struct record *record)
{
	const struct job *job = record->context;
	bool is_part = record->element != 0, starts = !is_part || (record->element & FIRST_ELEMENT);
	struct span given = is_part ? record_spaced(record) : json_spelling(record->value);
	struct buf *written = record->scratch;

	written->len = 0;
	if (record_canon(written, record, record->value, &job->form) < 0)
		return -1;
	record->tally[TALLY_VALUES] += starts;

	/* The brackets and commas between parts have only one spelling. */
	struct span form = {written->at + is_part,
	                    written->len - is_part - ((record->element & LAST_ELEMENT) != 0)};
	if (!is_part && span_equal(given, form))
		return 0;
	struct span lead = {given.at, (size_t)(record->value->text - given.at)};
	struct comparison comparison = {record->line - scan_newlines(lead),
	                                is_part + span_shared(given, form),
	                                !span_equal(given, form), starts};

	buf_add(record->out, &comparison, sizeof comparison);
	return 0;
}

static int
report_other_form(struct note *note)
{
	struct job *job = note->context;
	struct comparison comparison;

	memcpy(&comparison, note->bytes.at, sizeof comparison);
	if (comparison.starts_value) {
		job->line = comparison.line;
		job->passed = job->told = 0;
	}
	job->passed += comparison.shared;
	if (comparison.differs && !job->told) {
		job->told = true;
		job->other_forms++;
		say("%s:%" PRIu64 ": not canonical, from byte %" PRIu64 " of the value", note->file,
		    job->line, job->passed + 1);
	}
	return 0;
}

static int
count_values(void *context, const char *file, const uint64_t *tally, struct fault *fault)
{
	(void)file, (void)fault;
	((struct job *)context)->values += tally[TALLY_VALUES];
	return 0;
}

int
main(int argc, char **argv)
{
	struct job job = {0};
	struct stream stream = {.shape = STREAM_PARTS,
	                        .stages = {{.context = &job, .each = write_value}}};
	bool check = false, allow_empty = false;
	const struct option options[] = {
	    OPTIONS_CANON(job.form),
	    {"check", NULL, "write nothing; exit 1 unless all is canonical", .flag = &check},
	    {"allow-empty", NULL, "with --check, accept input with no value", .flag = &allow_empty},
	    OPTION_JOBS(stream),
	    {0},
	};
	const struct command command = {"gate-canon", "[FILE...]",
	                                "Write each JSON value in canonical form, one a line.",
	                                .options = options};

	stream.files = options_parse(&command, argc, argv);
	stream.translate = job.form.yaml ? yaml_to_json : NULL;
	if (check && job.form.yaml)
		usage_error("--check reads JSON: YAML has no canonical form of its own");
	if (check)
		stream.stages[0] = (struct stage){.context = &job,
		                                  .scratch_size = sizeof(struct buf),
		                                  .scratch_free = scratch_buf_free,
		                                  .each = check_value,
		                                  .take = report_other_form,
		                                  .file_end = count_values};
	stream_run_or_die(&stream);
	if (check && job.values == 0 && !allow_empty)
		die("no value to check; if that is expected, give --allow-empty");
	return output_close(job.other_forms > 0 ? EXIT_BROKEN : EXIT_HOLDS);
}
