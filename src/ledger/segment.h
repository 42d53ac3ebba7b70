/* A segment: the one line that says what a piece of a ledger holds. See gate-ledger(5). */
#ifndef LEDGER_SEGMENT_H
#define LEDGER_SEGMENT_H

#include "ledger/chains.h"

/* A zeroed writer is ready. */
struct segment_writer {
	bool begun;
	struct buf text;
};

/* Have each finding written into the line as it comes. The line is not valid until it ends. */
void segment_divert(struct segment_writer *writer, struct findings *findings);

/* End the line, and free. Call it only once all of the piece was read. */
void segment_finish(struct segment_writer *writer, const struct chains *chains,
                    const struct ledger_summary *summary);

/* The file names that a segment's places point to. */
struct segment_names {
	char **at;
	size_t count, room;
};

struct segment {
	uint64_t id; /* the same for the same records, and random where there are none */
	uint64_t events, signed_events, others;
	bool by_keys;
	struct chain *parts; /* in the order of their first events */
	size_t part_count;
	struct segment_names names;
	struct buf findings; /* each as finding_pack writes it */
	struct buf inside,
	    outside; /* the digests given as from that are its events, and the rest */
};

/*
 * Read the line that stands at here. Returns NULL, or the name of a member that is absent or
 * wrong. Free the segment either way.
 */
const char *segment_read(struct segment *segment, const struct json *line, struct place here);

void segment_free(struct segment *segment);

#endif
