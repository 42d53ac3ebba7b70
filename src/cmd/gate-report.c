/* Draw evidence as one HTML page. */
#include "base/output.h"
#include "report/gather.h"
#include "report/page.h"
#include "verdict/options.h"

int
main(int argc, char **argv)
{
	struct report report = {.verdict.hints_empty = true};
	const char *level = NULL;
	const struct option options[] = {
	    {"payloads", NULL, "show the start of each listed call's payloads",
	     .flag = &report.payloads},
	    OPTIONS_VERDICT(report.verdict, level),
	    OPTION_RULE_TIME(report.verdict),
	    OPTIONS_CHECKS(report.given),
	    {0},
	};
	const struct command command = {
	    .name = "gate-report",
	    .operands = "[FILE...]",
	    .summary = "Draw results, violations, assessments and GATE records as one HTML page.",
	    .options = options,
	};

	report.files = options_parse(&command, argc, argv);
	verdict_set_up(&report.verdict, level);
	report_gather(&report);
	page_write(&report.model);
	if (report.model.warning.len > 0)
		say("%.*s", (int)report.model.warning.len, report.model.warning.at);
	report_free(&report);
	return output_close((int)report.status);
}
