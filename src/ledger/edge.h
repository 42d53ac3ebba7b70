/*
 * The first and last events of a ledger file that has one event a line, read at a cost that does
 * not depend on what lies between. A function returns 0, or -1 with the file and cause in *fault.
 */
#ifndef LEDGER_EDGE_H
#define LEDGER_EDGE_H

#include <sys/types.h>

#include "ledger/event.h"
#include "json/parse.h"

/* Set name and fd, and zero the rest. The descriptor stays the caller's. */
struct edge_reader {
	const char *name;
	int fd;
	const struct keyring *keys; /* where set, each event's signature is checked too */

	struct buf line;
	struct json_parser parser;
	struct event_reader events;
};

struct ledger_end {
	struct event last; /* its own hash holds; not linked where the file has no event */
	off_t last_end;    /* just past that event's closing brace */
	struct span torn;  /* the start of an event that follows it; lasts until the next read */
	off_t sound_size;  /* the file's size without that */
	bool unterminated; /* what is sound lacks its last newline */
};

/* How the first size bytes end. Any other ending than a sound event or a torn one is a failure. */
int edge_read_end(struct edge_reader *reader, off_t size, struct ledger_end *end,
                  struct fault *fault);

/* The first event of a file that has one. */
int edge_read_first(struct edge_reader *reader, struct event *first, struct fault *fault);

bool edge_is_gzip(const struct edge_reader *reader);

/* The last event of a gzipped file, which takes reading all of it. */
int edge_read_gzip(const char *name, struct event *last, struct fault *fault);

void edge_reader_free(struct edge_reader *reader);

#endif
