/*
 * Sealing records onto a ledger file among other writers. Records are drafted without the lock and
 * go in as batches; a batch is on disk before the lock is let go, or else is taken out again.
 */
#ifndef LEDGER_APPEND_H
#define LEDGER_APPEND_H

#include "ledger/seal.h"
#include "ledger/writer.h"

/* Set sealer and writer, and zero the rest. */
struct appender {
	struct sealer *sealer;
	struct writer writer;
	uint64_t appended; /* records that are on disk */
	uint64_t doubtful; /* records after those, of which a failure may have left some */

	struct event first, last; /* the ledger's, when it was opened */
	struct buf drafts;        /* packed */
	uint64_t drafted;
};

/* Open or create the ledger, and see that it can be continued. Returns 0, or -1 with *fault set. */
int appender_open(struct appender *appender, struct fault *fault);

/* A stage that appends each record, at the latest when input stalls. Commit after it has run. */
struct stage appender_stage(struct appender *appender);

/* Append the records that are waiting. Returns 0, or -1 with *fault set; they wait no longer. */
int appender_commit(struct appender *appender, struct fault *fault);

void appender_free(struct appender *appender);

#endif
