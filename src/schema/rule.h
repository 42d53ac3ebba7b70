/* A compiled subschema: what keywords.c makes and apply.c runs. Private to this folder. */
#ifndef SCHEMA_RULE_H
#define SCHEMA_RULE_H

#include "schema/exact.h"
#include "schema/format.h"
#include "schema/names.h"
#include "schema/order.h"
#include "schema/pattern.h"

/* Sets of types: a bit for each json_type, and one for numbers with no fraction. */
enum {
	TYPE_NULL = 1 << JSON_NULL,
	TYPE_BOOLEAN = 1 << JSON_FALSE | 1 << JSON_TRUE,
	TYPE_NUMBER = 1 << JSON_NUMBER,
	TYPE_STRING = 1 << JSON_STRING,
	TYPE_ARRAY = 1 << JSON_ARRAY,
	TYPE_OBJECT = 1 << JSON_OBJECT,
	TYPE_ANY = TYPE_NULL | TYPE_BOOLEAN | TYPE_NUMBER | TYPE_STRING | TYPE_ARRAY | TYPE_OBJECT,
	TYPE_INTEGER = TYPE_OBJECT << 1,
};

/* Up to an entry with no keyword. */
extern const struct type_name {
	const char *keyword, *words;
	unsigned types;
} type_names[];

/* Rules are applied within each other at most this deep, which a thread's stack can take. */
enum { RULE_MAX_DEPTH = 4000 };

/* One of a keyword's subschemas. */
struct link {
	struct link *next;
	struct rule *rule;
	const struct json *source; /* the element or member that it was made from */
	struct pattern *pattern;   /* under patternProperties */
};

/* What one const or enum allows. */
struct choice {
	struct choice *next;
	const struct json *first; /* the values, as written one after another */
	size_t count;
	struct names strings;
	struct ranked *sorted;
};

struct bound {
	struct bound *next;
	const struct json *source;
	struct exact limit;
	enum bound_kind { AT_LEAST, ABOVE, AT_MOST, BELOW, MULTIPLE_OF } kind;
};

struct range {
	size_t least, most;
};

/* The members that most values meet come first, to share a cache line. */
struct rule {
	unsigned types;   /* that are allowed */
	unsigned trivial; /* that are allowed with no more to check */
	bool composite;   /* it applies other rules to the same value */
	bool rare_object; /* it has patternProperties or propertyNames */
	bool shared;      /* a reference leads here, so it may meet one value many times */
	bool unique;
	bool needs_whole_array; /* type and items are not all that it asks of one with elements */
	struct choice *choices;
	struct pattern *pattern;
	const struct format *format;
	struct range length;

	struct names properties; /* each value is a rule, or NULL for one that is only required */
	size_t required_count;
	struct rule *additional, *property_names;
	struct link *pattern_properties;
	struct link *dependents; /* each with a rule, or else a source that lists names */
	struct range members;

	struct link *prefix_items;
	struct rule *items, *contains;
	struct range elements, contained;

	struct bound *bounds;

	struct rule *ref, *dynamic_ref, *negated, *condition, *then, *otherwise;
	struct link *all_of, *any_of, *one_of;
	struct rule *unevaluated_items, *unevaluated_properties;
	struct span dynamic_anchor; /* empty where dynamic_ref is as fixed as a ref */
	const struct names *scope;  /* its resource's dynamic anchors, where there are any */

	const struct json *source;
	struct resource *resource;
	struct rule *queued;    /* the next to be compiled */
	unsigned keyword_count; /* but for $defs */
	enum { RULE_SEEN, RULE_QUEUED, RULE_ON_PATH, RULE_FINISHED } state;
};

struct schema {
	const struct rule *root;
	size_t rule_count;
	struct pool pool;
};

#endif
