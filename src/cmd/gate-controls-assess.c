/* gate-controls assess: decide GATE's conformance checks from files of evidence. */
#include "base/output.h"
#include "cmd/gate-controls.h"
#include "controls/assess.h"

static int
conclude(const unsigned *statuses, bool allow_empty)
{
	if (statuses[STATUS_FAIL] + statuses[STATUS_PASS] == 0 && !allow_empty) {
		say("the input holds no evidence that decides a check; give --allow-empty if that "
		    "is expected");
		return EXIT_TROUBLE;
	}
	say("%u PASS, %u FAIL, %u NO_EVIDENCE, %u MANUAL, %u SKIP", statuses[STATUS_PASS],
	    statuses[STATUS_FAIL], statuses[STATUS_NO_EVIDENCE], statuses[STATUS_MANUAL],
	    statuses[STATUS_SKIP]);
	return statuses[STATUS_FAIL] > 0 ? EXIT_BROKEN : EXIT_HOLDS;
}

int
assess_main(int argc, char **argv)
{
	enum { FORMAT_JSON, FORMAT_TEXT };
	struct assessment assessment = {.tier = -1};
	struct check_options *given = &assessment.examination.given;
	int format = FORMAT_JSON;
	const struct option options[] = {
	    {"tier", TIER_NAMES, "the tier to assess at (required)", .choice = &assessment.tier},
	    {"format", "json|text", "a line of JSON a check (default), or a table",
	     .choice = &format},
	    OPTIONS_CHECKS(*given),
	    {0},
	};
	const struct command command = {
	    .name = "gate-controls assess",
	    .operands = "--tier TIER [FILE...]",
	    .summary = "Decide GATE's conformance checks from files of evidence.",
	    .options = options,
	};
	struct stream stream = {.files = options_parse(&command, argc, argv)};
	unsigned statuses[STATUSES] = {0};
	struct buf rows = {0};

	if (assessment.tier < 0)
		usage_error("give --tier " TIER_NAMES);
	assessment_run(&assessment, &stream);
	if (given->run != NULL && assessment.run_records == 0)
		die("the input holds no record of run %s", given->run);
	assessment_write(&rows, &assessment, format == FORMAT_TEXT, statuses);
	output(buf_view(&rows));
	output_flush();
	buf_free(&rows);
	assessment_free(&assessment);
	return output_close(conclude(statuses, given->allow_empty));
}
