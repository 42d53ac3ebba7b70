#include <inttypes.h>

#include "base/text.h"
#include "tree/anchor.h"

struct key *
anchor_key_load(const char *file, bool private, struct fault *fault)
{
	struct key *key = private ? key_load_private(file, fault) : key_load_public(file, fault);

	if (key == NULL || key_algorithm(key) == ALGORITHM_EDDSA)
		return key;
	*fault = (struct fault){.file = file};
	fault_set(fault,
	          "a checkpoint needs an Ed25519 key, and this is for %s; "
	          "make one with gate-sign keygen --algorithm EdDSA",
	          algorithm_name(key_algorithm(key)));
	key_free(key);
	return NULL;
}

int
anchor_open(struct anchor *anchor, struct fault *fault)
{
	struct lines lines;

	if (anchor->key_file != NULL &&
	    (anchor->key = anchor_key_load(anchor->key_file, false, fault)) == NULL)
		return -1;
	if (anchor->file == NULL)
		return 0;
	if (lines_load(&lines, &anchor->text, anchor->file, fault) < 0)
		return -1;
	return checkpoint_parse(&anchor->checkpoint, &lines);
}

void
anchor_add(struct anchor *anchor, const struct digest *hash, struct place place)
{
	if (anchor->tree.size < anchor->checkpoint.size)
		tree_add(&anchor->tree, hash);
	else if (anchor->beyond++ == 0)
		anchor->first_beyond = place;
}

static void
observe(void *anchor, const struct digest *hash, struct place place, uint64_t ledger_line)
{
	(void)ledger_line;
	anchor_add(anchor, hash, place);
}

struct observer
anchor_observer(struct anchor *anchor)
{
	return (struct observer){observe, anchor};
}

bool
anchor_report_untrusted(const struct anchor *anchor, struct findings *findings)
{
	struct fault fault;

	if (anchor->key == NULL ||
	    checkpoint_check(&anchor->checkpoint, anchor->key, anchor->origin, &fault) == 0)
		return false;
	findings_broken(findings, "gate.chain.checkpoint-untrusted", fault.file, 0, "%s",
	                fault.cause);
	return true;
}

bool
anchor_report(const struct anchor *anchor, struct findings *findings)
{
	uint64_t size = anchor->checkpoint.size;
	struct digest root = tree_root(&anchor->tree, NULL);

	if (anchor->file == NULL)
		return false;
	if (anchor_report_untrusted(anchor, findings))
		return true;
	if (anchor->tree.size < size)
		findings_broken(findings, "gate.chain.checkpoint-cut", anchor->file, 0,
		                "cut ledger, or a file left out: the checkpoint covers %" PRIu64
		                " event%s, and the ledger has %" PRIu64,
		                size, plural(size), anchor->tree.size);
	else if (!digest_equal(&root, &anchor->checkpoint.root))
		findings_broken(findings, "gate.chain.checkpoint-mismatch", anchor->file, 0,
		                "resealed, reordered or another ledger: it does not start with the "
		                "%" PRIu64 " event%s that the checkpoint covers",
		                size, plural(size));
	else if (anchor->covers_all && anchor->beyond > 0)
		findings_broken(findings, "gate.chain.checkpoint-passed", anchor->first_beyond.file,
		                anchor->first_beyond.line,
		                "the checkpoint does not cover %" PRIu64 " event%s from here on, "
		                "which anyone could have added; get a newer checkpoint",
		                anchor->beyond, plural(anchor->beyond));
	else
		return false;
	return true;
}

void
anchor_free(struct anchor *anchor)
{
	buf_free(&anchor->text);
	key_free(anchor->key);
}
