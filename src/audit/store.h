/* Where audit sessions are kept: a private ledger each, named for its head hash. */
#ifndef AUDIT_STORE_H
#define AUDIT_STORE_H

#include "digest/digest.h"

#define SESSION_SCHEMA "agent.gate.audit.v0"

/* A ledger that is being written, under a name that no session has. */
struct draft {
	struct buf path;
	int fd;
};

/* These return 0, or -1 with *fault set; the fault borrows nothing. */

/* Add the path of a session's ledger. */
int store_path(struct buf *path, const struct digest *id, struct fault *fault);

/* Create a draft, and the folders above it. Call draft_close after a failure too. */
int draft_open(struct draft *draft, struct fault *fault);

int draft_write(struct draft *draft, struct span bytes, struct fault *fault);

/* Put the draft on disk, and give it the name of session id, which draft->path then holds. */
int draft_commit(struct draft *draft, const struct digest *id, struct fault *fault);

/* A draft that was not committed stays, as the trace of a run, unless nothing was written. */
void draft_close(struct draft *draft);

#endif
