/* gate-chain head: check a ledger, and print each chain's last hash. */
#include "base/output.h"
#include "cmd/gate-chain.h"

static void
print_hashes(struct hashes hashes)
{
	struct buf lines = {0};

	add_hash_lines(&lines, hashes);
	output(buf_view(&lines));
	buf_free(&lines);
}

int
head_main(int argc, char **argv)
{
	struct ledger_check check = {.options.hashes_only = true, .findings.divert = say_finding};
	const struct option options[] = {
	    OPTION_FROM(check.from),
	    OPTION_MIXED(check),
	    {"hashes-only", NULL, "pass over signatures, as head always does",
	     .flag = &check.options.hashes_only},
	    OPTION_ALLOW_EMPTY(check.allow_empty),
	    OPTION_JOBS(check.stream),
	    {0},
	};
	const struct command command = {
	    .name = "gate-chain head",
	    .operands = "[FILE...]",
	    .summary = "Check a ledger's hashes and links, and print each chain's last hash.",
	    .options = options,
	};

	check.stream.files = options_parse(&command, argc, argv);
	struct ledger_summary summary = ledger_check_run(&check);

	findings_finish(&check.findings);
	if (summary.faults == 0)
		print_hashes(summary.heads);
	ledger_check_free(&check);
	return output_close(summary.faults > 0 ? EXIT_BROKEN : EXIT_HOLDS);
}
