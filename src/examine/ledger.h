/* The check of a whole ledger as a command line asks for it: its heads, keys and checkpoint. */
#ifndef EXAMINE_LEDGER_H
#define EXAMINE_LEDGER_H

#include "ledger/verify.h"
#include "tree/anchor.h"

struct ledger_check {
	struct stream stream; /* for a caller that runs this check alone */
	struct verify_options options;
	struct arguments from, heads;
	struct anchor anchor; /* an observer in the options must add each event to it */
	const char *keys_folder;
	bool allow_empty;
	struct findings findings;

	struct verifier *verifier;
	struct digest *hashes;
	struct keyring keys;
};

/* Refuse a --checkpoint without its key, and the options that go with one where there is none. */
void check_anchor_options(const struct anchor *anchor);

/* For a stream of STREAM_RECORDS. A mistake in the options, or in their files, ends the process. */
struct stage ledger_check_stage(struct ledger_check *check);

/* After the stream. The caller finishes the findings. The heads last until the check is freed. */
struct ledger_summary ledger_check_end(struct ledger_check *check);

void ledger_check_free(struct ledger_check *check);

#endif
