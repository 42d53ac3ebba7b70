/* Running the sources' jq mappings. While a stream runs, only a stage's answer may. */
#ifndef EVENTS_MAPPER_H
#define EVENTS_MAPPER_H

#include "query/memo.h"
#include "source/sources.h"

/* One violation that a mapping put out. */
struct mapped {
	struct span policy, severity, message, id, part;
	bool provisional;
	bool whole_event; /* its id is the event's */
};

/* Zero it, and set the first two. */
struct mapper {
	const struct sources *sources;
	const char *denied; /* the severity of DENIED, or NULL */

	struct query *queries[MAX_SOURCES];
	struct json_parser parser;
	struct buf outputs, text;
	struct memo memo;
};

/* Compile a source's mapping, unless that is done. Returns 0, or -1 with *fault set. */
int mapper_prepare(struct mapper *mapper, size_t source, struct fault *fault);

/*
 * Map the JSON text of a record, and set *outputs, for mapped_unpack, until the next call.
 * Returns 0, or -1 with a cause where the mapping failed, perhaps after some outputs.
 */
int mapper_run(struct mapper *mapper, size_t source, struct span input, struct span *outputs,
               struct fault *fault);

struct mapped mapped_unpack(struct span *outputs);

void mapper_free(struct mapper *mapper);

#endif
