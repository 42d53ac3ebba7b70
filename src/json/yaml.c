#include <search.h>
#include <stdlib.h>
#include <yaml.h>

#include "base/memory.h"
#include "base/text.h"
#include "json/parse.h"
#include "json/yaml.h"
#include "json/yaml_scalar.h"

/* Aliases may repeat this many bytes, and this many more for each byte of the input. */
enum { ALIAS_ALLOWANCE = 8 << 20, ALIAS_FACTOR = 16 };

/* Where an anchored node lies in the JSON. */
struct anchor {
	char *name;
	size_t start, len; /* len is 0 until the node has ended */
	int height;
};

struct reader {
	yaml_parser_t parser;
	yaml_event_t event; /* the current one */
	struct span yaml;
	struct buf *json;
	struct fault *fault;
	size_t line;         /* that the JSON has reached, from 0 */
	size_t alias_budget; /* in bytes */
	void *anchors;       /* of this document, as a tsearch tree */
};

/* Point the fault at a mark, whose column counts characters. Returns the text from there on. */
static struct span
locate_text(struct reader *reader, yaml_mark_t mark)
{
	struct span rest = reader->yaml;

	for (size_t line = 0; line < mark.line && rest.len > 0;) {
		char c = *span_cut(&rest, 1).at;

		line += c == '\n' || (c == '\r' && !span_starts(rest, "\n"));
	}
	const char *line_start = rest.at;
	for (size_t column = 0; column < mark.column && rest.len > 0; column++)
		utf8_next(&rest);
	reader->fault->line = mark.line + 1;
	reader->fault->column = (uint64_t)(rest.at - line_start) + 1;
	return rest;
}

static int
locate(struct reader *reader, yaml_mark_t mark)
{
	locate_text(reader, mark);
	return -1;
}

static int
locate_byte(struct reader *reader, size_t offset)
{
	reader->fault->line = reader->fault->column = 1;
	fault_advance(reader->fault, (struct span){reader->yaml.at, offset});
	return -1;
}

/* Fail at the current event. */
#define REFUSE(reader, ...) \
	(fault_set((reader)->fault, __VA_ARGS__), locate(reader, (reader)->event.start_mark))

/* libyaml ends a line at these, as YAML 1.1 did, where YAML 1.2 reads on. */
static int
refuse_old_line_breaks(struct reader *reader)
{
	for (struct span rest = reader->yaml; rest.len > 0;) {
		size_t offset = reader->yaml.len - rest.len;
		int32_t code = utf8_next(&rest);

		if (code == 0x85 || code == 0x2028 || code == 0x2029) {
			fault_set(reader->fault,
			          "YAML versions disagree on whether U+%04X ends a line; "
			          "write \\u%04x in double quotes",
			          (unsigned)code, (unsigned)code);
			return locate_byte(reader, offset);
		}
	}
	return 0;
}

static int
advance(struct reader *reader)
{
	const yaml_parser_t *parser = &reader->parser;

	yaml_event_delete(&reader->event);
	if (yaml_parser_parse(&reader->parser, &reader->event))
		return 0;
	if (parser->error == YAML_MEMORY_ERROR)
		die("out of memory");
	fault_set(reader->fault, "bad YAML: %s%s%s", parser->problem, parser->context ? " " : "",
	          parser->context ? parser->context : "");
	if (parser->error == YAML_READER_ERROR)
		return locate_byte(reader, parser->problem_offset);
	if (span_starts(locate_text(reader, parser->problem_mark), "\t"))
		fault_set(reader->fault, "bad YAML: a tab, where only spaces may indent");
	return -1;
}

static int
compare_anchors(const void *a, const void *b)
{
	return strcmp(((const struct anchor *)a)->name, ((const struct anchor *)b)->name);
}

static struct anchor *
find_anchor(struct reader *reader, yaml_char_t *name)
{
	struct anchor **found =
	    tfind(&(struct anchor){.name = (char *)name}, &reader->anchors, compare_anchors);

	return found != NULL ? *found : NULL;
}

/* Give a name to the node that starts here. An earlier node of that name loses it. */
static struct anchor *
open_anchor(struct reader *reader, yaml_char_t *name)
{
	struct anchor *anchor = find_anchor(reader, name);

	if (anchor == NULL) {
		anchor = xcalloc(1, sizeof *anchor);
		anchor->name = xstrndup((char *)name, strlen((char *)name));
		if (tsearch(anchor, &reader->anchors, compare_anchors) == NULL)
			die("out of memory");
	}
	anchor->start = reader->json->len;
	anchor->len = 0;
	return anchor;
}

static void
forget_anchors(struct reader *reader)
{
	while (reader->anchors != NULL) {
		struct anchor *anchor = *(struct anchor **)reader->anchors;

		tdelete(anchor, &reader->anchors, compare_anchors);
		free(anchor->name);
		free(anchor);
	}
}

/*
 * Each of the readers below starts on a node's first event and ends on its last, inside depth
 * collections. It returns how many levels of collections the node holds, or -1.
 */
static int read_node(struct reader *reader, int depth);

static int
refuse_depth(struct reader *reader)
{
	return REFUSE(reader, "nested more than %d levels deep", JSON_MAX_DEPTH);
}

static int
read_alias(struct reader *reader, int depth)
{
	yaml_char_t *name = reader->event.data.alias.anchor;
	const struct anchor *anchor = find_anchor(reader, name);
	struct buf *json = reader->json;

	if (anchor == NULL)
		return REFUSE(reader, "the alias *%.80s has no anchor before it", (char *)name);
	if (anchor->len == 0)
		return REFUSE(reader, "the alias *%.80s is inside its own anchor", (char *)name);
	if (depth + anchor->height > JSON_MAX_DEPTH)
		return refuse_depth(reader);
	if (anchor->len > reader->alias_budget)
		return REFUSE(reader, "aliases expand to over %d MiB plus %d times the file's size",
		              ALIAS_ALLOWANCE >> 20, ALIAS_FACTOR);
	reader->alias_budget -= anchor->len;

	/* The copy stays on the alias's line. */
	buf_reserve(json, anchor->len);
	for (size_t i = anchor->start; i < anchor->start + anchor->len; i++)
		if (json->at[i] != '\n')
			json->at[json->len++] = json->at[i];
	return anchor->height;
}

static struct span
scalar_text(const yaml_event_t *event)
{
	return (struct span){(const char *)event->data.scalar.value, event->data.scalar.length};
}

/* The scalar's tag, or NULL where its text decides. */
static const char *
scalar_tag(const yaml_event_t *event)
{
	const char *tag = (const char *)event->data.scalar.tag;

	if (tag == NULL)
		return event->data.scalar.style == YAML_PLAIN_SCALAR_STYLE ? NULL : YAML_STR_TAG;
	return strcmp(tag, "!") == 0 ? YAML_STR_TAG : tag;
}

static int
read_scalar(struct reader *reader)
{
	const yaml_event_t *event = &reader->event;

	if (yaml_scalar_to_json(reader->json, scalar_text(event), scalar_tag(event), reader->fault))
		return locate(reader, event->start_mark);
	return 0;
}

static void
reach_line(struct reader *reader)
{
	for (; reader->line < reader->event.start_mark.line; reader->line++)
		buf_char(reader->json, '\n');
}

/* Add a key and its colon, and move on to the value. Returns 0, or -1. */
static int
read_key(struct reader *reader, int depth)
{
	const yaml_event_t *event = &reader->event;
	struct buf *json = reader->json;

	if (event->type == YAML_SCALAR_EVENT && scalar_tag(event) == NULL &&
	    span_is(scalar_text(event), "<<"))
		return REFUSE(reader, "YAML 1.2 has no merge key; write the members out, "
		                      "or quote \"<<\" to mean the text");
	reach_line(reader);

	/* Leave room for a quote, so that an anchor on the key need not move. */
	size_t quote = json->len;
	yaml_mark_t start = event->start_mark;
	buf_char(json, ' ');
	int height = read_node(reader, depth);
	if (height < 0)
		return -1;
	if (height > 0) {
		fault_set(reader->fault, "a key must be a scalar, not a sequence or a mapping");
		return locate(reader, start);
	}
	if (json->at[quote + 1] != '"') {
		json->at[quote] = '"';
		buf_char(json, '"');
	}
	buf_char(json, ':');
	return advance(reader);
}

static int
read_collection(struct reader *reader, int depth, const yaml_char_t *given_tag)
{
	const yaml_event_t *event = &reader->event;
	const char *tag = given_tag != NULL ? (const char *)given_tag : "!";
	bool mapping = event->type == YAML_MAPPING_START_EVENT;
	int tallest = 0;

	if (strcmp(tag, "!") != 0 && strcmp(tag, mapping ? YAML_MAP_TAG : YAML_SEQ_TAG) != 0) {
		yaml_refuse_tag(reader->fault, tag);
		return locate(reader, event->start_mark);
	}
	if (depth == JSON_MAX_DEPTH)
		return refuse_depth(reader);
	buf_char(reader->json, mapping ? '{' : '[');
	for (bool first = true; advance(reader) == 0; first = false) {
		if (event->type == YAML_MAPPING_END_EVENT ||
		    event->type == YAML_SEQUENCE_END_EVENT) {
			buf_char(reader->json, mapping ? '}' : ']');
			return tallest + 1;
		}
		if (!first)
			buf_char(reader->json, ',');
		if (mapping && read_key(reader, depth + 1) < 0)
			return -1;
		int height = read_node(reader, depth + 1);
		if (height < 0)
			return -1;
		if (height > tallest)
			tallest = height;
	}
	return -1;
}

static int
read_node(struct reader *reader, int depth)
{
	const yaml_event_t *event = &reader->event;
	yaml_char_t *name, *tag = NULL;

	reach_line(reader);
	if (event->type == YAML_ALIAS_EVENT)
		return read_alias(reader, depth);
	if (event->type == YAML_SCALAR_EVENT) {
		name = event->data.scalar.anchor;
	} else if (event->type == YAML_SEQUENCE_START_EVENT) {
		name = event->data.sequence_start.anchor;
		tag = event->data.sequence_start.tag;
	} else {
		name = event->data.mapping_start.anchor;
		tag = event->data.mapping_start.tag;
	}
	size_t start = reader->json->len;
	struct anchor *anchor = name != NULL ? open_anchor(reader, name) : NULL;
	int height = event->type == YAML_SCALAR_EVENT ? read_scalar(reader)
	                                              : read_collection(reader, depth, tag);

	/* A node inside this one may have taken the name. */
	if (anchor != NULL && anchor->start == start) {
		anchor->len = reader->json->len - start;
		anchor->height = height;
	}
	return height;
}

static int
read_documents(struct reader *reader)
{
	while (advance(reader) == 0) {
		if (reader->event.type == YAML_STREAM_END_EVENT)
			return 0;
		if (reader->event.type != YAML_DOCUMENT_START_EVENT)
			continue;
		if (advance(reader) < 0 || read_node(reader, 0) < 0)
			return -1;
		buf_char(reader->json, ' ');
		forget_anchors(reader);
	}
	return -1;
}

int
yaml_to_json(struct buf *json, struct span yaml, struct fault *fault)
{
	/* Once it is told the encoding, libyaml takes a BOM for indentation. */
	if (span_starts(yaml, "\xef\xbb\xbf"))
		span_cut(&yaml, 3);
	struct reader reader = {.yaml = yaml, .json = json, .fault = fault};

	reader.alias_budget = ALIAS_ALLOWANCE + ALIAS_FACTOR * yaml.len;
	if (refuse_old_line_breaks(&reader) < 0)
		return -1;
	if (!yaml_parser_initialize(&reader.parser))
		die("out of memory");
	yaml_parser_set_encoding(&reader.parser, YAML_UTF8_ENCODING);
	yaml_parser_set_input_string(&reader.parser, (const yaml_char_t *)yaml.at, yaml.len);

	int status = read_documents(&reader);
	forget_anchors(&reader);
	yaml_event_delete(&reader.event);
	yaml_parser_delete(&reader.parser);
	return status;
}
