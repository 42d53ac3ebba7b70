/*
 * One of a ledger's writers. Between its turns other writers add to the file, and it may be rotated
 * or replaced; a turn begins by finding where the chain has got to, and refuses to fork or restart
 * it.
 */
#ifndef LEDGER_WRITER_H
#define LEDGER_WRITER_H

#include "ledger/edge.h"
#include "ledger/file.h"

struct writer {
	struct ledger_file file;
	struct edge_reader edges;
	const char *after; /* the rotated file that an empty ledger continues, or NULL */
	bool begun;

	struct event last; /* the latest event that was seen; not linked before there is one */
	off_t last_end;    /* where it ends in the file, or 0 if it is in the rotated one */
};

struct writer writer_of(const char *ledger, const char *after);

/*
 * Take the lock, leave the file ending in a whole line, and set last to the event to continue.
 * Returns 0, or -1 with *fault set. Either way, unlock the file afterwards.
 */
int writer_begin_turn(struct writer *writer, struct fault *fault);

void writer_free(struct writer *writer);

#endif
