/* gate-chain link: follow the evidence chain across records. */
#include <inttypes.h>
#include <stdio.h>

#include "base/output.h"
#include "base/text.h"
#include "cmd/gate-chain.h"
#include "link/link.h"

static void
say_what_holds(const struct link_summary *summary, struct shard shard)
{
	uint64_t records = summary->own_records;
	char part[sizeof "shard 4294967295/4294967295: "] = "";

	if (shard.count > 0)
		(void)snprintf(part, sizeof part, "shard %" PRIu32 "/%" PRIu32 ": ",
		               shard.index + 1, shard.count);
	if (summary->faults > 0)
		say("%sthe evidence does not join up: %" PRIu64 " finding%s in %" PRIu64
		    " record%s",
		    part, summary->faults, plural(summary->faults), records, plural(records));
	else
		say("%s%" PRIu64 " tool call%s in %" PRIu64 " record%s: every link holds", part,
		    summary->calls, plural(summary->calls), records, plural(records));
	if (summary->unproven > 0)
		say("not proven: the hash of %" PRIu64 " payload%s, absent or redacted",
		    summary->unproven, plural(summary->unproven));
}

int
link_main(int argc, char **argv)
{
	struct link_options chosen = {0};
	struct findings findings = {0};
	struct stream stream = {.shape = STREAM_RECORDS};
	const char *shard = NULL;
	bool allow_empty = false, needs_ledger = false;
	const struct option options[] = {
	    OPTION_RUN(chosen.run),
	    {"shard", "I/N", "check only the runs and ids that fall to part I of N",
	     .text = &shard},
	    OPTION_WITHOUT(chosen.without),
	    OPTION_BUNDLE(chosen.bundles),
	    OPTION_REDACTED(chosen.redacted),
	    OPTION_COLLECT(findings),
	    OPTION_ALLOW_EMPTY(allow_empty),
	    OPTION_REQUIRE_LEDGER(needs_ledger),
	    OPTION_JOBS(stream),
	    {0},
	};
	const struct command command = {
	    .name = "gate-chain link",
	    .operands = "[FILE...]",
	    .summary = "Join requests, decisions, ledger events and traces, and report each break.",
	    .options = options,
	};

	stream.files = options_parse(&command, argc, argv);
	if (shard != NULL && !shard_parse(&chosen.shard, shard))
		usage_error("--shard takes I/N with I from 1 to N, such as 2/8, not '%s'", shard);

	struct linker *linker = linker_new(&chosen, &findings);
	stream.stages[0] = linker_stage(linker);
	stream_run_or_die(&stream);

	struct link_summary summary = linker_finish(linker);
	linker_free(linker);
	if (summary.records == 0 && chosen.run != NULL && !allow_empty)
		die("the input holds no record of run %s", chosen.run);
	if (summary.records == 0 && !allow_empty)
		die("the input holds no GATE record to link; give --allow-empty if that is "
		    "expected");
	if (needs_ledger && summary.events == 0 && summary.faults == 0)
		die("the input holds no GATE ledger event%s%s, so no ledger vouches for it",
		    chosen.run != NULL ? " of run " : "", chosen.run != NULL ? chosen.run : "");
	findings_finish(&findings);

	int status = output_close(summary.faults > 0 ? EXIT_BROKEN : EXIT_HOLDS);
	say_what_holds(&summary, chosen.shard);
	return status;
}
