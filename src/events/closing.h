/* Streams that must end in a closing record: one that does not is evidence that was cut. */
#ifndef EVENTS_CLOSING_H
#define EVENTS_CLOSING_H

#include "base/table.h"
#include "events/report.h"
#include "source/sources.h"

struct open_streams {
	const struct sources *sources;
	struct findings *findings;
	struct table open;
	uint64_t begun; /* how many were opened, to report them in order */

	/* In this file, for each source: its last line, and whether a stream closed or was cut. */
	uint64_t last_lines[MAX_SOURCES];
	bool ended[MAX_SOURCES];

	struct buf last_name; /* most records are of the same stream as the one before */
	struct digest last_id;
};

void open_streams_begin(struct open_streams *streams, const struct sources *sources,
                        struct findings *findings);

/* In each: tell what the record does to its stream, if its source has such a thing. */
void closing_send(struct record *record, const struct sources *sources, const struct source *source,
                  struct test_scene *scene);

/* In take: act on what follows a REPORT_STREAM. */
void open_streams_take(struct open_streams *streams, struct note *note);

/* Report what is still open. */
void open_streams_end_file(struct open_streams *streams, const char *file);

void open_streams_free(struct open_streams *streams);

#endif
