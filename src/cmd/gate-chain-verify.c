/* gate-chain verify: recompute a ledger's hashes and links. */
#include <inttypes.h>

#include "base/output.h"
#include "base/text.h"
#include "cmd/gate-chain.h"

static void
say_what_holds(const struct ledger_summary *summary, bool anchored)
{
	say("%" PRIu64 " event%s in %zu chain%s: every hash and link holds%s", summary->events,
	    plural(summary->events), summary->heads.count, plural(summary->heads.count),
	    anchored ? ", up to each given head" : "");
	if (!anchored)
		say("not proven: a cut tail or a resealing shows only against --head");
	if (summary->signed_events > 0)
		say("not proven: %" PRIu64 " signature%s, passed over by --hashes-only",
		    summary->signed_events, plural(summary->signed_events));
	if (summary->others > 0)
		say("not proven: %" PRIu64 " other GATE record%s, outside the chains",
		    summary->others, plural(summary->others));
}

int
verify_main(int argc, char **argv)
{
	struct ledger_check check = {0};
	const struct option options[] = {
	    OPTION_FROM(check),
	    {"head", "HASH", "the chains end on exactly these (repeatable)", .list = &check.heads},
	    OPTION_MIXED(check),
	    {"hashes-only", NULL, "pass over signatures", .flag = &check.options.hashes_only},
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
	struct ledger_summary summary = ledger_check_run(&check);
	int status = output_close(summary.faults > 0 ? EXIT_BROKEN : EXIT_HOLDS);

	if (summary.faults > 0)
		say("the ledger does not hold: %" PRIu64 " finding%s in %" PRIu64 " event%s",
		    summary.faults, plural(summary.faults), summary.events, plural(summary.events));
	else
		say_what_holds(&summary, check.heads.count > 0);
	ledger_check_free(&check);
	return status;
}
