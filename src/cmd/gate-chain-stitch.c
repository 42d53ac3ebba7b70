/* gate-chain stitch: join the segments of a ledger that was verified in pieces. */
#include <inttypes.h>

#include "base/text.h"
#include "cmd/gate-chain.h"
#include "ledger/stitch.h"

static struct ledger_summary
stitch_all(struct stitcher *stitcher, struct ledger_check *check)
{
	ledger_check_stage(check);
	check->stream.shape = STREAM_RECORDS;
	check->stream.stages[0] = stitcher_stage(stitcher, verifier_chains(check->verifier));
	stream_run_or_die(&check->stream);
	if (stitcher->lines == 0 && !check->allow_empty)
		die("the input holds no segment; gate-chain verify --segment writes them");
	if (!stitcher_join(stitcher))
		die("too many orders of the pieces to try; give the segments in the ledger's "
		    "order");

	struct ledger_summary summary = ledger_check_end(check);
	summary.events = stitcher->events;
	summary.signed_events = stitcher->signed_events;
	summary.others = stitcher->others;
	require_events(check, &summary);
	return summary;
}

static void
say_what_pieces_hide(const struct stitcher *stitcher, const struct ledger_summary *summary)
{
	if (stitcher->count > 1 && !stitcher->in_order)
		say("not proven: the order in which the %zu pieces are stored", stitcher->count);
	if (stitcher->empty > 0 && stitcher->chains->options->heads.count == 0)
		say("not proven: that nothing was lost from %" PRIu64 " empty piece%s",
		    stitcher->empty, plural(stitcher->empty));
	if (stitcher_doubts_from(stitcher, summary->heads.count))
		say("not proven: that no --from hash lies inside a piece; give --from to verify "
		    "--segment too");
}

int
stitch_main(int argc, char **argv)
{
	struct ledger_check check = {0};
	struct stitcher stitcher = {0};
	const char *heads_file = NULL;
	const struct option options[] = {
	    OPTION_FROM(check.from),
	    OPTION_HEAD(check.heads),
	    {"segments", "N", "require exactly N segments", .number = &stitcher.expected},
	    {"in-order", NULL, "the segments come in the order of their pieces",
	     .flag = &stitcher.in_order},
	    OPTION_SAVE_HEADS(heads_file),
	    OPTION_COLLECT(check.findings),
	    OPTION_ALLOW_EMPTY(check.allow_empty),
	    OPTION_JOBS(check.stream),
	    {0},
	};
	const struct command command = {
	    .name = "gate-chain stitch",
	    .operands = "[FILE...]",
	    .summary = "Join the lines of verify --segment, and write a violation for each fault.",
	    .options = options,
	};

	check.stream.files = options_parse(&command, argc, argv);
	if (check.heads.count == 0 && stitcher.expected == 0)
		usage_error("give --head or --segments: without one, a lost last piece would pass");
	check_heads_file(heads_file);

	struct ledger_summary summary = stitch_all(&stitcher, &check);
	int status = conclude(&check, &summary, stitcher.by_keys, heads_file);

	if (summary.faults == 0)
		say_what_pieces_hide(&stitcher, &summary);
	stitcher_free(&stitcher);
	ledger_check_free(&check);
	return status;
}
