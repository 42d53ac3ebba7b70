/* Fold results into a verdict. */
#include "base/output.h"
#include "stream/finding.h"
#include "verdict/format.h"
#include "verdict/options.h"

int
main(int argc, char **argv)
{
	/* Run by agent-gate-decide, this answers under that name, and needs a file named. */
	bool decide = argc > 1 && strcmp(argv[1], "--as-decide") == 0;
	struct verdict verdict = {.hints_empty = true, .need_file = decide};
	struct stream stream = {0};
	const char *level = NULL;
	int format = VERDICT_TEXT;
	const struct option options[] = {
	    OPTIONS_VERDICT(verdict, level),
	    OPTION_RULE_TIME(verdict),
	    {"format", VERDICT_FORMAT_NAMES, "four lines (the default), or every failure",
	     .choice = &format},
	    OPTION_ALLOW_EMPTY(verdict.allow_empty),
	    OPTION_JOBS(stream),
	    {0},
	};
	const struct command command = {
	    .name = decide ? "agent-gate-decide" : "gate-reduce",
	    .operands = decide ? "FILE..." : "[FILE...]",
	    .summary = "Fold gate results into a verdict: exit 0 for PASS, 1 for FAIL.",
	    .options = options,
	};

	stream.files = options_parse(&command, argc - decide, argv + decide);
	verdict_set_up(&verdict, level);
	verdict_print(&verdict, stream, (enum verdict_format)format);
	verdict_free(&verdict);
	return output_close(verdict_passes(&verdict) ? EXIT_HOLDS : EXIT_BROKEN);
}
