/* Telling a record's kind, through any envelopes, and handing it to that kind's reader. */
#ifndef EVENTS_READING_H
#define EVENTS_READING_H

#include "events/normalize.h"

#define POLICY_UNKNOWN_RECORD "gate.normalize.unknown-record"
#define NO_KNOWN_KIND "record of no known kind"

enum { MAX_ENVELOPES = 8 };

enum normalize_tally {
	TALLY_CHECKED,
	TALLY_OUTCOMES,
	TALLY_AWAITING,
	TALLY_SKIPPED,
	TALLY_IN_RUN,
	TALLY_TEXT,
};

/* A thread's scratch. The readers of records know it as its first member. */
struct event_scratch {
	struct draft draft;
	struct test_scene scene;
	struct json_parser *parsers[MAX_ENVELOPES]; /* for records inside strings, by depth */
	struct json_parser attributes;
	struct buf as_runtime; /* what a source's record reports as a runtime event */
	bool inside_known;     /* the envelope is a known record itself, so it may hold anything */
};

void event_scratch_free(void *scratch);

/* The normaliser's each, and its unparsed. */
int read_event(struct record *record);
int read_text_line(struct record *record, struct span line);

#endif
