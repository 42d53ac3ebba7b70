/*
 * What the steps of compiling share: load.c reads documents, resolve.c names their subschemas and
 * follows references, keywords.c fills in the rules, and schema.c drives them.
 */
#ifndef SCHEMA_COMPILER_H
#define SCHEMA_COMPILER_H

#include "schema/explain.h"

#define DIALECT_FOLDER "https://json-schema.org/draft/2020-12/"
#define DIALECT DIALECT_FOLDER "schema"

enum vocabulary {
	VOCABULARY_CORE = 1,
	VOCABULARY_APPLICATOR = 2,
	VOCABULARY_UNEVALUATED = 4,
	VOCABULARY_VALIDATION = 8,
	VOCABULARY_FORMAT = 16,
	VOCABULARY_FORMAT_ASSERTION = 32,
	VOCABULARY_STANDARD = VOCABULARY_FORMAT_ASSERTION - 1,
};

struct document {
	struct json_parser parser;
	const struct json *root;
	const char *name; /* for messages */
	bool built_in;
};

/* A subschema with a URI of its own, and all within it that have none. */
struct resource {
	struct span uri;
	struct rule *root;
	const struct document *document;
	unsigned vocabularies;
	struct names anchors, dynamic_anchors; /* of rules */
};

struct compiler {
	struct schema *schema;
	struct pool *pool;
	const struct schema_options *options;
	const char *file; /* that the user named, if any */
	struct schema *metaschema;
	struct names resources; /* by URI */
	struct table places;    /* of struct place */
	struct rule *first, **last;
	struct buf text;
	struct fault *fault;
	bool failed; /* from the first refusal on; results are then of no use, but safe */
};

/* What is known of a value in a document. */
struct place {
	const void *value;
	struct rule *rule;    /* where it is a subschema */
	struct names members; /* once a pointer has passed through it */
};

struct keyword {
	const char *name;
	enum vocabulary vocabulary;
	enum { HOLDS_DATA, HOLDS_SCHEMA, HOLDS_SCHEMAS } holds;
	unsigned concerns; /* the types of value that it may refuse */
	void (*compile)(struct compiler *compiler, struct rule *rule, const struct json *value,
	                void *field);
	size_t field; /* the offset in a rule of what it sets */
};

/* The keyword that a member of a subschema in this resource is, or NULL. */
const struct keyword *keyword_find(const struct resource *resource, const struct json *member);

/* Fill in a rule from its source, which the metaschema has accepted. */
void rule_compile(struct compiler *compiler, struct rule *rule);

/* Refuse the schema, for a value in one of its documents. Returns NULL. */
void *refuse(struct compiler *compiler, const struct document *document, const struct json *value,
             const char *format, ...) __attribute__((format(printf, 4, 5)));

/* Each returns NULL after a refusal. The second does so too where nothing is known by that URI. */
struct document *document_from_file(struct compiler *compiler, const char *file);
struct document *document_from_uri(struct compiler *compiler, struct span uri);

/* Whether a value is a well-formed schema; if not, it is refused. */
bool document_vet(struct compiler *compiler, const struct document *document,
                  const struct json *value);

/* The vocabularies that a schema's $schema names, or the inherited ones; 0 after a refusal. */
unsigned dialect_of(struct compiler *compiler, const struct document *document,
                    const struct json *schema, unsigned inherited);

/* Name all the subschemas of a document that was found at uri. Returns its root, or NULL. */
struct rule *document_enter(struct compiler *compiler, const struct document *document,
                            struct span uri);

/* The rule for a subschema of an entered document. It will be compiled in its turn. */
struct rule *rule_of(struct compiler *compiler, const struct json *subschema);

/* The same for where a reference leads, or NULL. *dynamic is set if that is a dynamic anchor. */
struct rule *rule_referred(struct compiler *compiler, const struct resource *from,
                           const struct json *reference, struct span *dynamic);

#endif
