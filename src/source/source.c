#include <stdlib.h>

#include "base/memory.h"
#include "source/source.h"

#define SOURCE_KEYS \
	"name! summary envelopes recognise suspect runtime attributes event fields map stream"

static int
require_list(const struct config *config, const struct json *node, struct fault *fault)
{
	if (node == NULL || (node->type == JSON_ARRAY && node->size > 1))
		return 0;
	return config_fault(config, node, fault, "\"%.*s\" must be a list, and not empty",
	                    (int)node->key_len, node->key);
}

/* A key whose one value is "otlp". */
static int
read_otlp(bool *given, const struct config *config, const struct json *node, struct fault *fault)
{
	*given = json_is(node, "otlp");
	if (node == NULL || *given)
		return 0;
	return config_fault(config, node, fault, "\"%.*s\" can only be otlp", (int)node->key_len,
	                    node->key);
}

static int
read_envelope(struct envelope *envelope, const struct config *config, const struct json *node,
              struct fault *fault)
{
	if (config_keys(config, node, "an envelope", "when! records! as decode", fault) < 0 ||
	    test_compile(&envelope->when, config, json_get(node, "when"), fault) < 0 ||
	    path_compile(&envelope->records, config, json_get(node, "records"), true, fault) < 0 ||
	    config_text(config, node, "as", &envelope->name, fault) < 0)
		return -1;
	return read_otlp(&envelope->otlp, config, json_get(node, "decode"), fault);
}

static int
read_envelopes(struct source *source, const struct config *config, const struct json *list,
               struct fault *fault)
{
	int status = require_list(config, list, fault);

	source->envelopes = xcalloc(json_count(list), sizeof *source->envelopes);
	json_each (node, list)
		if (status == 0)
			status = read_envelope(&source->envelopes[source->envelope_count++], config,
			                       node, fault);
	return status;
}

static int
read_paths(struct paths *paths, const struct config *config, const struct json *list,
           struct fault *fault)
{
	int status = require_list(config, list, fault);

	paths->at = xcalloc(json_count(list), sizeof *paths->at);
	json_each (node, list)
		if (status == 0)
			status =
			    path_compile(&paths->at[paths->count++], config, node, false, fault);
	return status;
}

static void
paths_free(struct paths *paths)
{
	for (size_t i = 0; i < paths->count; i++)
		json_path_free(&paths->at[i]);
	free(paths->at);
}

static int
read_fields(struct source *source, const struct config *config, const struct json *list,
            struct fault *fault)
{
	struct paths paths = {0};
	int status = read_paths(&paths, config, list, fault);

	for (size_t i = 0; status == 0 && i < paths.count; i++)
		fields_add(&source->fields, &paths.at[i]);
	paths_free(&paths);
	return status;
}

static int
read_naming(struct event_naming *naming, const struct config *config, const struct json *node,
            struct fault *fault)
{
	if (node == NULL)
		return 0;
	if (config_keys(config, node, "an event", "label! id! with", fault) < 0 ||
	    config_text(config, node, "label", &naming->label, fault) < 0 ||
	    read_paths(&naming->ids, config, json_get(node, "id"), fault) < 0)
		return -1;
	return read_paths(&naming->with, config, json_get(node, "with"), fault);
}

static int
read_closing(struct closing *closing, const struct config *config, const struct json *node,
             struct fault *fault)
{
	const struct json *key = json_get(node, "key");

	if (node == NULL)
		return 0;
	if (config_keys(config, node, "a stream", "key begins opens closes! aside policy! message",
	                fault) < 0 ||
	    (key != NULL && path_compile(&closing->key, config, key, false, fault) < 0) ||
	    test_compile(&closing->begins, config, json_get(node, "begins"), fault) < 0 ||
	    test_compile(&closing->opens, config, json_get(node, "opens"), fault) < 0 ||
	    test_compile(&closing->closes, config, json_get(node, "closes"), fault) < 0 ||
	    test_compile(&closing->aside, config, json_get(node, "aside"), fault) < 0 ||
	    config_text(config, node, "policy", &closing->policy, fault) < 0)
		return -1;
	return config_text(config, node, "message", &closing->message, fault);
}

/* A key that would have no effect is a mistake, and could let a refusal pass unseen. */
static int
check_needs(const struct config *config, struct fault *fault)
{
	static const char *const needs[][2] = {{"suspect", "map"},
	                                       {"event", "map"},
	                                       {"fields", "map"},
	                                       {"map", "recognise"},
	                                       {"stream", "recognise"}};
	const struct json *root = config->root;

	for (size_t i = 0; i < COUNT_OF(needs); i++)
		if (json_get(root, needs[i][0]) != NULL && json_get(root, needs[i][1]) == NULL)
			return config_fault(config, json_get(root, needs[i][0]), fault,
			                    "\"%s\" needs \"%s\" beside it", needs[i][0],
			                    needs[i][1]);
	if (json_get(root, "recognise") == NULL && json_get(root, "envelopes") == NULL)
		return config_fault(config, root, fault,
		                    "a source needs \"recognise\" or \"envelopes\"");
	return 0;
}

static int
read_source(struct source *source, const struct config *config, struct fault *fault)
{
	const struct json *root = config->root;

	if (config_keys(config, root, "a source", SOURCE_KEYS, fault) < 0 ||
	    config_text(config, root, "name", &source->name, fault) < 0 ||
	    config_text(config, root, "summary", &source->summary, fault) < 0 ||
	    read_envelopes(source, config, json_get(root, "envelopes"), fault) < 0 ||
	    test_compile(&source->recognise, config, json_get(root, "recognise"), fault) < 0 ||
	    test_compile(&source->suspect, config, json_get(root, "suspect"), fault) < 0 ||
	    test_compile(&source->runtime, config, json_get(root, "runtime"), fault) < 0 ||
	    read_otlp(&source->otlp_attributes, config, json_get(root, "attributes"), fault) < 0 ||
	    read_naming(&source->event, config, json_get(root, "event"), fault) < 0 ||
	    read_fields(source, config, json_get(root, "fields"), fault) < 0 ||
	    config_text(config, root, "map", &source->map, fault) < 0 ||
	    read_closing(&source->closing, config, json_get(root, "stream"), fault) < 0)
		return -1;
	if (source->map != NULL)
		source->map_line = config_line(config, json_get(root, "map"));
	return check_needs(config, fault);
}

int
source_read(struct source *source, const char *file, struct span yaml, struct fault *fault)
{
	struct config config = {0};

	*source = (struct source){.file = file};
	int status =
	    config_parse(&config, file, yaml, fault) < 0 ? -1 : read_source(source, &config, fault);
	config_free(&config);
	return status;
}

void
source_free(struct source *source)
{
	for (size_t i = 0; i < source->envelope_count; i++) {
		test_free(source->envelopes[i].when);
		json_path_free(&source->envelopes[i].records);
		free(source->envelopes[i].name);
	}
	free(source->envelopes);
	free(source->name);
	free(source->summary);
	free(source->map);
	test_free(source->recognise);
	test_free(source->suspect);
	test_free(source->runtime);
	test_free(source->closing.aside);
	free(source->event.label);
	paths_free(&source->event.ids);
	paths_free(&source->event.with);
	fields_free(source->fields);
	json_path_free(&source->closing.key);
	test_free(source->closing.begins);
	test_free(source->closing.opens);
	test_free(source->closing.closes);
	free(source->closing.policy);
	free(source->closing.message);
}
