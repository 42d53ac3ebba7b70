/* gate-chain verify: recompute a ledger's hashes and links. */
#include "base/output.h"
#include "cmd/gate-chain.h"
#include "ledger/segment.h"

static int
verify_segment(struct ledger_check *check)
{
	struct segment_writer writer = {0};

	check->allow_empty = true;
	segment_divert(&writer, &check->findings);
	struct ledger_summary summary = ledger_check_run(check);

	findings_finish(&check->findings);
	segment_finish(&writer, verifier_chains(check->verifier), &summary);
	return output_close(summary.faults > 0 ? EXIT_BROKEN : EXIT_HOLDS);
}

static int
verify_whole(struct ledger_check *check, const char *heads_file)
{
	check_heads_file(heads_file);
	struct ledger_summary summary = ledger_check_run(check);

	return conclude(check, &summary, check->keys_folder != NULL, heads_file);
}

int
verify_main(int argc, char **argv)
{
	struct ledger_check check = {0};
	const char *heads_file = NULL;
	const struct option options[] = {
	    OPTION_FROM(check.from),
	    OPTION_HEAD(check.heads),
	    OPTION_CHECKPOINT(check.anchor.file),
	    OPTION_CHECKPOINT_KEY(check.anchor.key_file),
	    OPTION_ORIGIN(check.anchor.origin),
	    OPTION_COVERED(check.anchor.covers_all),
	    OPTION_MIXED(check),
	    OPTION_KEYS(check.keys_folder),
	    OPTION_HASHES_ONLY(check.options.hashes_only),
	    {"segment", NULL, "check one piece of a ledger, and write a line for stitch",
	     .flag = &check.options.segment},
	    OPTION_SAVE_HEADS(heads_file),
	    OPTION_COLLECT(check.findings),
	    OPTION_ALLOW_EMPTY(check.allow_empty),
	    OPTION_JOBS(check.stream),
	    {0},
	};
	const struct command command = {
	    .name = "gate-chain verify",
	    .operands = "[FILE...]",
	    .summary =
	        "Recompute every hash and link of a ledger, and write a violation for each fault.",
	    .options = options,
	};

	check.stream.files = options_parse(&command, argc, argv);
	check_anchor_options(&check.anchor);
	if (check.options.segment && check.anchor.file != NULL)
		usage_error("--checkpoint needs the whole ledger, and not a --segment");
	if (check.options.segment &&
	    (check.heads.count > 0 || heads_file || check.findings.collect))
		usage_error("a --segment is no verdict: give --head, --save-heads and --collect to "
		            "gate-chain stitch");

	int status =
	    check.options.segment ? verify_segment(&check) : verify_whole(&check, heads_file);
	ledger_check_free(&check);
	return status;
}
