#include <stdio.h>

#include "base/memory.h"
#include "json/config.h"
#include "json/yaml.h"

int
config_parse(struct config *config, const char *file, struct span yaml, struct fault *fault)
{
	struct buf json = {0};

	*fault = (struct fault){0};
	config->file = file;
	if (yaml_to_json(&json, yaml, fault) == 0) {
		if (span_trim(buf_view(&json)).len == 0)
			fault_set(fault, "the file is empty");
		else if ((config->root = json_parse(&config->parser, buf_view(&json), fault)) ==
		         NULL)
			fault->column = 0; /* only the lines are the YAML's */
	}
	buf_free(&json);
	fault->file = file;
	return config->root != NULL ? 0 : -1;
}

uint64_t
config_line(const struct config *config, const struct json *node)
{
	const char *start = config->parser.text;

	return 1 + scan_newlines((struct span){start, (size_t)(node->text - start)});
}

int
config_fault(const struct config *config, const struct json *node, struct fault *fault,
             const char *format, ...)
{
	va_list arguments;

	*fault = (struct fault){.file = config->file, .line = config_line(config, node)};
	va_start(arguments, format);
	(void)vsnprintf(fault->cause, sizeof fault->cause, format, arguments);
	va_end(arguments);
	return -1;
}

/* Take the next name off a list of keys. */
static struct span
next_key(const char **keys, bool *required)
{
	struct span name = {*keys, strcspn(*keys, "! ")};

	*required = name.at[name.len] == '!';
	*keys += name.len + strspn(name.at + name.len, "! ");
	return name;
}

int
config_unknown_key(const struct config *config, const struct json *member, const char *known,
                   struct fault *fault)
{
	struct span key = json_key_spelling(member);

	/* A nested value starts on a later line than its key. */
	return config_fault(config, &(struct json){.text = key.at}, fault,
	                    "unknown key %.*s; the keys here are %s", (int)key.len, key.at, known);
}

static int
check_known(const struct config *config, const struct json *member, const char *keys,
            struct fault *fault)
{
	struct buf known = {0};
	bool found = false, required;

	while (*keys != '\0') {
		struct span name = next_key(&keys, &required);

		found |= span_equal(name, json_key(member));
		buf_printf(&known, "%s%.*s", known.len > 0 ? ", " : "", (int)name.len, name.at);
	}
	int status = found ? 0 : config_unknown_key(config, member, buf_terminate(&known), fault);
	buf_free(&known);
	return status;
}

int
config_keys(const struct config *config, const struct json *node, const char *what,
            const char *keys, struct fault *fault)
{
	if (node->type != JSON_OBJECT)
		return config_fault(config, node, fault, "%s must be a mapping, not %s", what,
		                    json_type_name(node));
	json_each (member, node)
		if (check_known(config, member, keys, fault) < 0)
			return -1;
	for (bool required; *keys != '\0';) {
		struct span name = next_key(&keys, &required);

		if (required && json_find(node, name) == NULL)
			return config_fault(config, node, fault, "%s needs the key \"%.*s\"", what,
			                    (int)name.len, name.at);
	}
	return 0;
}

int
config_text(const struct config *config, const struct json *mapping, const char *key, char **text,
            struct fault *fault)
{
	const struct json *member = json_get(mapping, key);
	struct buf scratch = {0};
	struct span value = json_text(member, &scratch);
	bool sound = span_trim(value).len > 0 && memchr(value.at, '\0', value.len) == NULL;

	*text = sound ? xstrndup(value.at, value.len) : NULL;
	buf_free(&scratch);
	if (member != NULL && !sound)
		return config_fault(config, member, fault, "\"%s\" must be text, and not empty",
		                    key);
	return 0;
}

void
config_free(struct config *config)
{
	json_parser_free(&config->parser);
	config->root = NULL;
}
