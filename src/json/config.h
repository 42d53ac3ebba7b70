/* A user's YAML file of settings, as our nodes, with faults that name the line of the mistake. */
#ifndef JSON_CONFIG_H
#define JSON_CONFIG_H

#include "json/parse.h"

enum { CONFIG_MAX_BYTES = 16 << 20 };

/* Zero it. Its nodes last until it is freed. */
struct config {
	const char *file; /* borrowed */
	const struct json *root;
	struct json_parser parser;
};

/* Read yaml, which holds one document. Like all below, it returns 0, or -1 with *fault set. */
int config_parse(struct config *config, const char *file, struct span yaml, struct fault *fault);

/* The line on which a node of the document starts. */
uint64_t config_line(const struct config *config, const struct json *node);

/* Blame a node. Always returns -1. */
int config_fault(const struct config *config, const struct json *node, struct fault *fault,
                 const char *format, ...) __attribute__((format(printf, 4, 5)));

/*
 * Require that node is a mapping of only these keys, given as "id! require! message"; it must
 * have those with a "!". what names it in a message, as "a rule".
 */
int config_keys(const struct config *config, const struct json *node, const char *what,
                const char *keys, struct fault *fault);

/* Blame a member for its key, naming those that are known. Always returns -1. */
int config_unknown_key(const struct config *config, const struct json *member, const char *known,
                       struct fault *fault);

/* Set *text to a copy, which the caller frees, of a member that must be text; NULL if absent. */
int config_text(const struct config *config, const struct json *mapping, const char *key,
                char **text, struct fault *fault);

void config_free(struct config *config);

#endif
