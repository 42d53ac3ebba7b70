#include <stdlib.h>

#include "base/memory.h"
#include "examine/ledger.h"
#include "gate/options.h"

void
check_anchor_options(const struct anchor *anchor)
{
	if (anchor->file != NULL && anchor->key_file == NULL)
		usage_error(
		    "--checkpoint needs --checkpoint-key, since anyone can write a checkpoint");
	if (anchor->file == NULL && (anchor->key_file || anchor->origin || anchor->covers_all))
		usage_error("--checkpoint-key, --origin and --covered apply only to --checkpoint");
}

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

struct stage
ledger_check_stage(struct ledger_check *check)
{
	check->hashes = xcalloc(check->from.count + check->heads.count + 1, sizeof *check->hashes);
	check->options.from = parse_hashes(check->hashes, "--from", check->from);
	check->options.heads =
	    parse_hashes(check->hashes + check->from.count, "--head", check->heads);

	open_anchor(check);
	load_keys(check);

	check->verifier = verifier_new(&check->options, &check->findings);
	return verifier_stage(check->verifier);
}

struct ledger_summary
ledger_check_end(struct ledger_check *check)
{
	struct ledger_summary summary = verifier_finish(check->verifier);

	summary.faults += anchor_report(&check->anchor, &check->findings);
	return summary;
}

void
ledger_check_free(struct ledger_check *check)
{
	verifier_free(check->verifier);
	anchor_free(&check->anchor);
	keyring_free(&check->keys);
	free(check->hashes);
}
