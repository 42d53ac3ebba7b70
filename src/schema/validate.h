/* The stage that checks each record against its contract, or against one given schema. */
#ifndef SCHEMA_VALIDATE_H
#define SCHEMA_VALIDATE_H

#include "schema/schema.h"
#include "stream/finding.h"

#define POLICY_SCHEMA_INVALID "gate.schema.invalid"
#define POLICY_SCHEMA_UNKNOWN "gate.schema.unknown-record"

struct validate_options {
	const char *schema_file; /* NULL for the built-in contracts */
	struct schema_options schema;
	const char *run; /* skip the records whose run_id is another; NULL to skip none */
	bool allow_empty;
};

/* Returns NULL, with the cause, where the given schema is refused. Link with $(PCRE2_LIBS). */
struct validator *validator_new(const struct validate_options *options, struct findings *findings,
                                struct fault *fault);

/* How a stream should treat a top-level array: to a given schema, that is one instance. */
enum stream_shape validator_shape(const struct validator *validator);

struct stage validator_stage(struct validator *validator);

/* After the stream: returns 0, or -1 with the cause where there was no record to check. */
int validator_finish(const struct validator *validator, struct fault *fault);

void validator_free(struct validator *validator);

#endif
