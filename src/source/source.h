/* One source of events, as its YAML file describes it. gate-sources(5) defines the file. */
#ifndef SOURCE_SOURCE_H
#define SOURCE_SOURCE_H

#include "source/test.h"
#include "json/fields.h"

struct envelope {
	struct test *when;
	struct json_path records;
	char *name; /* what "in" tests for, or NULL */
	bool otlp;  /* each record is an AnyValue */
};

/* How a stream of this source is closed. Where closes is NULL, it need not be. */
struct closing {
	struct json_path key; /* with no names, a file is one stream */
	struct test *begins, *opens, *closes;
	struct test *aside; /* records that are the source's only after others that are */
	char *policy, *message;
};

struct paths {
	struct json_path *at;
	size_t count;
};

/* What names the event that a record tells of: the first of ids, together with all of with. */
struct event_naming {
	char *label;
	struct paths ids, with;
};

struct source {
	const char *file; /* borrowed */
	char *name, *summary;
	struct envelope *envelopes;
	size_t envelope_count;
	struct test *recognise, *suspect;
	struct test *runtime; /* which records are read as runtime events too */
	bool otlp_attributes; /* event and fields are of those, as a plain object */
	struct event_naming event;
	struct field *fields;
	char *map; /* a jq program, or NULL */
	uint64_t map_line;
	struct closing closing;
};

/* Returns 0, or -1 with the line and cause of the first mistake. Free the source either way. */
int source_read(struct source *source, const char *file, struct span yaml, struct fault *fault);

void source_free(struct source *source);

#endif
