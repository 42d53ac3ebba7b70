/* A source's suspect records, on their way through its jq mapping to the tracker. */
#ifndef EVENTS_MAPPING_H
#define EVENTS_MAPPING_H

#include "events/tracker.h"
#include "source/sources.h"

/* Zero it, and set the first three. */
struct mapper {
	const struct sources *sources;
	struct tracker *tracker;
	const char *denied; /* the severity of DENIED, or NULL */

	struct query *queries[MAX_SOURCES];
	struct json_parser parser;
	struct buf message, severity;
};

/* Compile the user's mappings now, so that a mistake shows whatever the input. */
int mapper_begin(struct mapper *mapper, struct fault *fault);

/* In each: send the record to be mapped, if it is one that can be a violation. */
void mapping_send(struct record *record, const struct sources *sources, const struct source *source,
                  struct test_scene *scene);

/* In take: map the record that follows a REPORT_SUSPECT. */
int mapper_take(struct mapper *mapper, struct note *note);

void mapper_free(struct mapper *mapper);

#endif
