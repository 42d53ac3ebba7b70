/* From a command line to a checked ledger, for the subcommands that read one. */
#include <stdlib.h>

#include "base/memory.h"
#include "cmd/gate-chain.h"

static struct hashes
parse_hashes(struct digest *room, const char *option, struct arguments texts)
{
	for (size_t i = 0; i < texts.count; i++)
		if (!digest_parse(&room[i], span_of(texts.at[i])))
			usage_error("%s takes sha256: and 64 lower-case hex digits, not '%s'",
			            option, texts.at[i]);
	return (struct hashes){room, texts.count};
}

static void
open_anchor(struct ledger_check *check)
{
	struct fault fault = {0};

	if (anchor_open(&check->anchor, &fault) < 0)
		fault_die(&fault);
	if (check->anchor.file != NULL && check->options.observer.event == NULL)
		check->options.observer = anchor_observer(&check->anchor);
}

static void
load_keys(struct ledger_check *check)
{
	if (check->keys_folder == NULL)
		return;
	if (check->options.hashes_only)
		usage_error(KEYS_OR_HASHES_ONLY);
	keyring_load_or_die(&check->keys, check->keys_folder);
	check->options.keys = &check->keys;
}

struct ledger_summary
ledger_check_run(struct ledger_check *check)
{
	check->hashes = xcalloc(check->from.count + check->heads.count + 1, sizeof *check->hashes);
	check->options.from = parse_hashes(check->hashes, "--from", check->from);
	check->options.heads =
	    parse_hashes(check->hashes + check->from.count, "--head", check->heads);

	open_anchor(check);
	load_keys(check);

	check->verifier = verifier_new(&check->options, &check->findings);
	check->stream.shape = STREAM_RECORDS;
	check->stream.stages[0] = verifier_stage(check->verifier);
	stream_run_or_die(&check->stream);

	struct ledger_summary summary = verifier_finish(check->verifier);
	summary.faults += anchor_report(&check->anchor, &check->findings);
	if (summary.events == 0 && summary.faults == 0 && !check->allow_empty)
		die("the input holds no sealed event; give --allow-empty if that is expected");
	return summary;
}

void
say_finding(void *context, const struct finding *finding)
{
	struct fault fault = {.file = finding->file, .line = finding->line};

	(void)context;
	fault_set(&fault, "%.*s", (int)finding->message.len, finding->message.at);
	fault_say(&fault);
}

void
add_hash_lines(struct buf *out, struct hashes hashes)
{
	for (size_t i = 0; i < hashes.count; i++) {
		digest_write(out, &hashes.at[i]);
		buf_char(out, '\n');
	}
}

void
ledger_check_free(struct ledger_check *check)
{
	verifier_free(check->verifier);
	anchor_free(&check->anchor);
	keyring_free(&check->keys);
	free(check->hashes);
}
