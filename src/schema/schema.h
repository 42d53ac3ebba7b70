/*
 * JSON Schema 2020-12: compile a schema once, then check any number of values against it, on any
 * number of threads. Nothing is ever fetched from a network.
 */
#ifndef SCHEMA_SCHEMA_H
#define SCHEMA_SCHEMA_H

#include "base/diag.h"
#include "base/options.h"
#include "base/table.h"
#include "schema/pattern.h"
#include "json/json.h"

/* The files of share/schemas/ are built in under this URI. */
#define SCHEMA_BUILT_IN "https://agent-gate.invalid/schemas/"

struct schema_options {
	struct arguments
	    refs;       /* each "URI=PATH": a URI, or the start of some, and where it is kept */
	bool no_format; /* format asserts only where a schema's dialect demands it */
};

/* Each returns NULL, with the cause in *fault, where the schema is refused. */
struct schema *schema_from_file(const char *file, const struct schema_options *options,
                                struct fault *fault);
struct schema *schema_from_uri(const char *uri, const struct schema_options *options,
                               struct fault *fault);

void schema_free(struct schema *schema);

enum { SCHEMA_MAX_MISSES = 20 };

/* One thread's memory for checking, and what the last check found. A zeroed one is ready. */
struct checker {
	struct miss {
		const struct json *value;
		struct buf words; /* "/pointer: what was expected" */
	} misses[SCHEMA_MAX_MISSES];
	size_t miss_count;

	/* The rest is private to this folder. */
	const struct json *root;
	const struct json *naming; /* the member whose name is being checked as a value */
	const struct scope *scope;
	struct fault *fault;
	bool explaining, troubled;
	bool in_array; /* root is an element of the instance */
	unsigned depth;
	uint64_t steps, step_limit, stumbles;
	size_t *marks, mark_count, mark_room; /* which members or elements were evaluated */
	struct table known;                   /* results that took many steps */
	struct buf text;
	struct pattern_scratch patterns;
};

/*
 * Returns 0 where the value is valid; 1 where it is not, with its first misses in the checker; or
 * -1 with the cause in *fault where a limit left the question open.
 */
int schema_check(const struct schema *schema, const struct json *value, struct checker *checker,
                 struct fault *fault);

/*
 * Whether the schema asks nothing of an array but its type, and one thing of every element. An
 * array that has an element is then valid exactly when these two find nothing.
 */
bool schema_checks_elements_alone(const struct schema *schema);

/* Add the words of the miss that any array would get for its type, if it would get one. */
void schema_refuse_arrays(struct buf *words, const struct schema *schema);

/* As schema_check, for one element. The caller puts "/INDEX" before each miss's words. */
int schema_check_element(const struct schema *schema, const struct json *element,
                         struct checker *checker, struct fault *fault);

void checker_free(struct checker *checker);

#endif
