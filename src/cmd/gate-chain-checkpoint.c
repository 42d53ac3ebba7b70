/* gate-chain checkpoint: check a ledger, and sign the size and root of its tree. */
#include "base/output.h"
#include "cmd/gate-chain.h"

struct growth {
	struct anchor *since;
	struct tree tree; /* of all the events, once there are more than since covers */
};

static void
grow(void *context, const struct digest *hash, struct place place, uint64_t ledger_line)
{
	struct growth *growth = context;

	(void)ledger_line;
	anchor_add(growth->since, hash, place);
	if (growth->since->beyond == 1)
		growth->tree = growth->since->tree;
	if (growth->since->beyond > 0)
		tree_add(&growth->tree, hash);
}

static void
print_checkpoint(const struct growth *growth)
{
	const struct anchor *since = growth->since;
	const struct tree *tree = since->beyond > 0 ? &growth->tree : &since->tree;
	struct digest root = tree_root(tree, NULL);
	struct buf note = {0};
	struct fault fault = {0};

	if (checkpoint_write(&note, span_of(since->origin), tree->size, &root, since->key, &fault) <
	    0)
		fault_die(&fault);
	output(buf_view(&note));
	buf_free(&note);
}

int
checkpoint_main(int argc, char **argv)
{
	struct ledger_check check = {.options.hashes_only = true, .findings.divert = say_finding};
	struct anchor *since = &check.anchor;
	struct growth growth = {.since = since};
	struct fault fault = {0};
	const char *key_file = NULL;
	const struct option options[] = {
	    {"key", "PEM", "sign with this Ed25519 private key", .text = &key_file},
	    {"origin", "NAME", "the ledger's name, such as example.com/payments",
	     .text = &since->origin},
	    {"since", "FILE", "sign only what extends this earlier checkpoint",
	     .text = &since->file},
	    OPTION_FROM(check.from),
	    OPTION_MIXED(check),
	    OPTION_ALLOW_EMPTY(check.allow_empty),
	    OPTION_JOBS(check.stream),
	    {0},
	};
	const struct command command = {
	    .name = "gate-chain checkpoint",
	    .operands = "[FILE...]",
	    .summary = "Check a ledger's hashes and links, and print a signed checkpoint of it.",
	    .options = options,
	};

	check.stream.files = options_parse(&command, argc, argv);
	if (key_file == NULL || since->origin == NULL)
		usage_error("--key and --origin are needed");
	if (!checkpoint_origin_is_valid(span_of(since->origin)))
		usage_error("--origin takes a name with no space, + or control character, not '%s'",
		            since->origin);
	if ((since->key = anchor_key_load(key_file, true, &fault)) == NULL)
		fault_die(&fault);
	check.options.observer = (struct observer){grow, &growth};
	struct ledger_summary summary = ledger_check_run(&check);

	findings_finish(&check.findings);
	if (summary.faults == 0)
		print_checkpoint(&growth);
	ledger_check_free(&check);
	return output_close(summary.faults > 0 ? EXIT_BROKEN : EXIT_HOLDS);
}
