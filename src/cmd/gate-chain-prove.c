/* gate-chain prove: check a ledger against a checkpoint, and prove that one event is in it. */
#include <inttypes.h>

#include "base/output.h"
#include "base/text.h"
#include "cmd/gate-chain.h"
#include "tree/proof.h"

struct search {
	struct anchor *anchor;
	long line, event; /* the one that is wanted; the other is 0 */
	uint64_t seen, found;
};

static void
look(void *context, const struct digest *hash, struct place place, uint64_t ledger_line)
{
	struct search *search = context;
	bool wanted =
	    ++search->seen == (uint64_t)search->event || ledger_line == (uint64_t)search->line;

	if (wanted && search->found++ == 0)
		tree_follow_next(&search->anchor->tree);
	anchor_add(search->anchor, hash, place);
}

static void
require_one_covered_event(const struct search *search)
{
	const struct anchor *anchor = search->anchor;
	uint64_t size = anchor->checkpoint.size;

	if (search->found == 0 && search->line > 0)
		die("no event starts on line %ld", search->line);
	if (search->found == 0)
		die("the ledger has only %" PRIu64 " event%s", search->seen, plural(search->seen));
	if (search->found > 1)
		die("%" PRIu64 " events start on line %ld; choose one with --event", search->found,
		    search->line);
	if (anchor->tree.path.index >= size)
		die("%s: that event comes after the %" PRIu64 " that this checkpoint covers; "
		    "get a newer checkpoint",
		    anchor->file, size);
}

static void
print_proof(const struct search *search)
{
	struct proof proof = {.checkpoint = search->anchor->checkpoint};
	struct buf text = {0};

	require_one_covered_event(search);
	tree_root(&search->anchor->tree, &proof.path);
	proof_write(&text, &proof);
	output(buf_view(&text));
	buf_free(&text);
}

int
prove_main(int argc, char **argv)
{
	struct ledger_check check = {.options.hashes_only = true, .findings.divert = say_finding};
	struct search search = {.anchor = &check.anchor};
	const struct option options[] = {
	    {"line", "N", "prove the event on line N, counting through all files",
	     .number = &search.line},
	    {"event", "N", "prove the Nth event, wherever it stands", .number = &search.event},
	    OPTION_CHECKPOINT(check.anchor.file),
	    OPTION_CHECKPOINT_KEY(check.anchor.key_file),
	    OPTION_FROM(check.from),
	    OPTION_MIXED(check),
	    OPTION_JOBS(check.stream),
	    {0},
	};
	const struct command command = {
	    .name = "gate-chain prove",
	    .operands = "[FILE...]",
	    .summary = "Check a ledger, and print a proof that a checkpoint covers one event.",
	    .options = options,
	};

	check.stream.files = options_parse(&command, argc, argv);
	if (check.anchor.file == NULL || (search.line > 0) == (search.event > 0))
		usage_error("--checkpoint is needed, and either --line or --event");
	check.allow_empty = true; /* an event that is not there has a message of its own */
	check.options.observer = (struct observer){look, &search};
	struct ledger_summary summary = ledger_check_run(&check);

	findings_finish(&check.findings);
	if (summary.faults == 0)
		print_proof(&search);
	ledger_check_free(&check);
	return output_close(summary.faults > 0 ? EXIT_BROKEN : EXIT_HOLDS);
}
