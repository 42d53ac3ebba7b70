/* gate-canon: write each value in canonical form. */
#include <inttypes.h>

#include "base/output.h"
#include "cmd/canon-options.h"

enum { TALLY_VALUES };

struct job {
	struct canon_options form;
	uint64_t values, other_forms;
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

/* The note, where there is one, is the offset at which the value departs from its form. */
static int
check_value(struct record *record)
{
	const struct job *job = record->context;
	struct span given = json_spelling(record->value);
	struct buf *form = record->scratch;

	form->len = 0;
	if (record_canon(form, record, record->value, &job->form) < 0)
		return -1;
	record->tally[TALLY_VALUES]++;
	if (!span_equal(given, buf_view(form))) {
		size_t shared = span_shared(given, buf_view(form));

		buf_add(record->out, &shared, sizeof shared);
	}
	return 0;
}

static int
report_other_form(struct note *note)
{
	struct job *job = note->context;
	size_t shared;

	memcpy(&shared, note->bytes.at, sizeof shared);
	job->other_forms++;
	say("%s:%" PRIu64 ": not canonical, from byte %zu of the value", note->file, note->line,
	    shared + 1);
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
	struct stream stream = {.stages = {{.context = &job, .each = write_value}}};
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
	stream.shape = check ? STREAM_VALUES : STREAM_PARTS;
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
