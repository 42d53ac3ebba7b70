/*
 * Recursive descent over text whose string ends the kernels have marked. Each step takes the
 * position and returns the next, or NULL after refuse(). The zero byte after the text fits no
 * rule of the grammar, so no step has to look out for the end.
 */
#include <stdlib.h>

#include "base/memory.h"
#include "base/text.h"
#include "json/escape.h"
#include "json/number.h"
#include "json/parse.h"
#include "json/scan.h"

#define HOT static inline __attribute__((always_inline))
#define COLD static __attribute__((cold, noinline))

COLD const char *
refuse(struct json_parser *parser, const char *at, const char *cause)
{
	parser->error_at = at;
	fault_set(parser->fault, "%s", cause);
	return NULL;
}

COLD const char *
expected(struct json_parser *parser, const char *at, const char *what)
{
	struct span rest = {at, (size_t)(parser->end - at)};

	parser->error_at = at;
	if (rest.len == 0)
		fault_set(parser->fault, "expected %s, but the input is cut short", what);
	else if (span_starts(rest, UTF8_BOM))
		fault_set(parser->fault, "a byte order mark that does not start the file");
	else if (*at == '\0')
		fault_set(parser->fault, "a NUL byte: JSON must be UTF-8 text");
	else if (utf8_next(&rest) != UTF8_INVALID)
		fault_set(parser->fault, "expected %s, not '%.*s'", what, (int)(rest.at - at), at);
	return NULL;
}

static inline const char *
skip_space(struct json_parser *parser, const char *at)
{
	for (; (unsigned char)*at <= ' ' && json_is_space(*at); at++)
		parser->newlines += *at == '\n';
	return at;
}

/*
 * What follows an item is neither a comma nor the closer. The input loop may cut its chunks at a
 * line's end after such an item, so what lies beyond that must not show in the message.
 */
const char *
json_parser_unclosed(struct json_parser *parser, const char *item_end, char closer)
{
	uint64_t newlines = parser->newlines;
	const char *at = skip_space(parser, item_end);
	const char *what = closer == '}' ? "',' or '}'" : "',' or ']'";

	if (at < parser->end && parser->newlines == newlines)
		return expected(parser, at, what);
	parser->error_at = item_end;
	fault_set(parser->fault, "expected %s: the value is cut short, or a comma is missing",
	          what);
	return NULL;
}

HOT const char *
next_special(const struct json_parser *parser, const char *at)
{
	return parser->text + next_mark(parser->marks.at, (size_t)(at - parser->text));
}

/* The rest of a string, from a marked byte that is not its closing quote. */
static const char *
parse_escapes(struct json_parser *parser, const char *at, uint8_t *flags)
{
	bool respelled = false;

	while (*at == '\\') {
		if (short_escapes[(unsigned char)at[1]] != 0) {
			respelled |= at[1] == '/';
			at += 2;
		} else if (code_unit(at) >= 0) {
			respelled = true;
			at += ESCAPE_MAX_BYTES;
			if (*at == '\\')
				continue;
		} else {
			return refuse(parser, at, "a bad escape in a string");
		}
		at = next_special(parser, at);
	}
	*flags |= respelled ? JSON_ESCAPED | JSON_RESPELL : JSON_ESCAPED;
	if (*at == '"')
		return at + 1;
	if (at == parser->end || *at == '\n' || (at[0] == '\r' && at[1] == '\n'))
		return refuse(parser, at, "a string is cut short: it has no closing quote");
	if (*at == '\0')
		return expected(parser, at, "text");
	return refuse(parser, at, "a control character in a string must be escaped");
}

HOT const char *
parse_string(struct json_parser *parser, const char *at, uint8_t *flags)
{
	at = next_special(parser, at + 1);
	return __builtin_expect(*at == '"', 1) ? at + 1 : parse_escapes(parser, at, flags);
}

HOT const char *
skip_digits(const char *at)
{
	while (non_digits(at) == 0)
		at += 8;
	return at + __builtin_ctzll(non_digits(at)) / 8;
}

HOT const char *
parse_number(struct json_parser *parser, const char *start, uint8_t *flags)
{
	const char *digits = start + (*start == '-'), *at = skip_digits(digits), *more;
	bool laid_out; /* both dialects would lay these digits out just so */

	if (at == digits)
		return expected(parser, at, at == start ? "a JSON value" : "a digit");
	if ((*digits == '0') & (at > digits + 1))
		return refuse(parser, digits, "a number may not have a leading zero");
	if (*at == '.') {
		more = at + 1;
		if ((at = skip_digits(more)) == more)
			return expected(parser, at, "a digit");
		laid_out = memcmp(digits, "0.0000", 6) != 0;
		*flags |= laid_out ? JSON_PLAIN_FRACTION : 0;
		laid_out &= at[-1] != '0';
	} else {
		laid_out = (*digits != '0') | (digits == start);
		*flags |= JSON_INTEGRAL;
	}
	if (*at == 'e' || *at == 'E') {
		more = at + 1 + (at[1] == '+' || at[1] == '-');
		if ((at = skip_digits(more)) == more)
			return expected(parser, at, "a digit");
		*flags &= JSON_KEY_ESCAPED;
		laid_out = false;
	}
	/* A double tells any 15 digits apart, so those are the shortest already. */
	*flags |= (laid_out & (at - digits <= 15)) ? 0 : JSON_RESPELL;
	return at;
}

HOT const char *
parse_word(struct json_parser *parser, const char *at, struct span word)
{
	return memcmp(at, word.at, word.len) == 0 ? at + word.len
	                                          : expected(parser, at, "a JSON value");
}

COLD void
grow_nodes(struct json_parser *parser)
{
	parser->nodes = xgrow(parser->nodes, &parser->node_room, parser->node_count + 64,
	                      sizeof *parser->nodes);
	parser->keys = xrealloc(parser->keys, 2 * parser->node_room, sizeof *parser->keys);
}

/* The next node, with no flags yet. It moves when another is added. */
HOT struct json *
add_node(struct json_parser *parser)
{
	if (parser->node_count == parser->node_room)
		grow_nodes(parser);
	struct json *node = &parser->nodes[parser->node_count++];
	node->size = 1;
	node->flags = 0;
	return node;
}

static const char *parse_array(struct json_parser *parser, const char *at, int depth);
static const char *parse_object(struct json_parser *parser, const char *at, int depth);

/* Fill in node, the last that was added. */
HOT const char *
parse_value(struct json_parser *parser, const char *at, struct json *node, int depth)
{
	const char *end;

	node->text = at;
	if (*at == '"') {
		node->type = JSON_STRING;
		end = parse_string(parser, at, &node->flags);
	} else if (*at == '{' || *at == '[') {
		if (depth == JSON_MAX_DEPTH)
			return refuse(parser, at, "a value is nested more than 512 levels deep");
		if (*at == '[') {
			node->type = JSON_ARRAY;
			return parse_array(parser, at, depth + 1);
		}
		node->type = JSON_OBJECT;
		return parse_object(parser, at, depth + 1);
	} else if (*at < 'f') {
		node->type = JSON_NUMBER;
		end = parse_number(parser, at, &node->flags);
	} else if (*at == 't') {
		node->type = JSON_TRUE;
		end = parse_word(parser, at, SPAN("true"));
	} else if (*at == 'f') {
		node->type = JSON_FALSE;
		end = parse_word(parser, at, SPAN("false"));
	} else {
		node->type = JSON_NULL;
		end = parse_word(parser, at, SPAN("null"));
	}
	if (end != NULL)
		node->len = (uint32_t)(end - at);
	return end;
}

/* Finish the container at index, whose last item ended at item_end. */
HOT const char *
close_container(struct json_parser *parser, size_t index, const char *item_end, char closer)
{
	struct json *node = &parser->nodes[index];
	const char *at = item_end;

	while (*at != closer)
		if (!json_is_space(*at++))
			return json_parser_unclosed(parser, item_end, closer);
	node->len = (uint32_t)(at + 1 - node->text);
	node->size = (uint32_t)(parser->node_count - index);
	node->first = 0;
	return at + 1;
}

/* Where the next item starts, or NULL where no comma follows. */
HOT const char *
after_comma(struct json_parser *parser, const char *at)
{
	if (*at != ',' && *(at = skip_space(parser, at)) != ',')
		return NULL;
	return skip_space(parser, at + 1);
}

static const char *
parse_array(struct json_parser *parser, const char *at, int depth)
{
	size_t array = parser->node_count - 1;

	at = skip_space(parser, at + 1);
	for (const char *next = *at == ']' ? NULL : at; next; next = after_comma(parser, at))
		if ((at = parse_value(parser, next, add_node(parser), depth)) == NULL)
			return NULL;
	return close_container(parser, array, at, ']');
}

static void
unescape_key(struct json_parser *parser, struct json *member)
{
	/* Room for every key that may follow, so that those before never move. */
	if (parser->unescaped_keys.len == 0)
		buf_reserve(&parser->unescaped_keys,
		            (size_t)(parser->end - member->key) + JSON_PADDING);
	char *key = parser->unescaped_keys.at + parser->unescaped_keys.len;

	member->key_len = (uint32_t)(unescape(key, json_key(member), true) - key);
	member->key = key;
	member->flags = JSON_KEY_ESCAPED;
	parser->unescaped_keys.len += member->key_len;
}

/* From a key's opening quote to the start of its value. */
HOT const char *
parse_key(struct json_parser *parser, const char *at, struct json *member)
{
	if (*at != '"')
		return expected(parser, at, "a key in double quotes");
	member->key = at + 1;
	if ((at = parse_string(parser, at, &member->flags)) == NULL)
		return NULL;
	member->key_len = (uint32_t)(at - 1 - member->key);
	if (member->flags != 0)
		unescape_key(parser, member);
	if (*at != ':' && *(at = skip_space(parser, at)) != ':')
		return expected(parser, at, "':'");
	return skip_space(parser, at + 1);
}

/*
 * The commonest member, a short key and a plain "text", mostly from one load of its marks. That
 * halves the chain of loads which the next member waits on. Returns NULL for any other.
 */
HOT const char *
parse_plain_member(const struct json_parser *parser, const char *at, struct json *member)
{
	uint64_t opening = marks_from(parser->marks.at, (size_t)(at - parser->text));
	uint64_t key_end = opening & (opening - 1), text = key_end & (key_end - 1);
	uint64_t text_end = text & (text - 1);

	if (*at != '"' || text == 0)
		return NULL;
	const char *colon = at + (unsigned)__builtin_ctzll(key_end) + 1;
	const char *quote = colon + 1 + (colon[1] == ' ');

	if (memcmp(colon - 1, "\":", 2) != 0 || *quote != '"')
		return NULL;
	const char *end = 1 + (text_end != 0 ? at + (unsigned)__builtin_ctzll(text_end)
	                                     : next_special(parser, quote + 1));
	if (end[-1] != '"')
		return NULL;
	member->key = at + 1;
	member->key_len = (uint32_t)(colon - at - 2);
	member->text = quote;
	member->len = (uint32_t)(end - quote);
	member->type = JSON_STRING;
	return end;
}

COLD const char *
refuse_twin(struct json_parser *parser, const struct json *member)
{
	struct span key = json_key_spelling(member);
	struct buf name = {0};

	text_excerpt(&name, key, 100);
	parser->error_at = key.at;
	fault_set(parser->fault, "two equal keys in an object: %s", buf_terminate(&name));
	buf_free(&name);
	return NULL;
}

static const char *
parse_object(struct json_parser *parser, const char *at, int depth)
{
	size_t object = parser->node_count - 1, first_key = parser->key_count;

	at = skip_space(parser, at + 1);
	if (*at == '}')
		return close_container(parser, object, at, '}');
	for (const char *next = at; next != NULL; next = after_comma(parser, at)) {
		struct json *member = add_node(parser);

		const char *plain_end = parse_plain_member(parser, next, member);

		if (plain_end == NULL && (at = parse_key(parser, next, member)) == NULL)
			return NULL;
		struct json_key *key = &parser->keys[parser->key_count++];
		key->prefix = key_prefix(member->key, member->key_len);
		key->member = (uint32_t)(parser->node_count - 1 - object);
		if ((at = plain_end != NULL ? plain_end : parse_value(parser, at, member, depth)) ==
		    NULL)
			return NULL;
	}
	if ((at = close_container(parser, object, at, '}')) == NULL)
		return NULL;
	const struct json *twin = keys_link(&parser->nodes[object], &parser->keys[first_key],
	                                    parser->key_count - first_key, &parser->orders);
	parser->key_count = first_key;
	return twin == NULL ? at : refuse_twin(parser, twin);
}

void
json_parser_begin(struct json_parser *parser, struct span text)
{
	parser->text = parser->at = text.at;
	parser->end = text.at + text.len;
	parser->valid_end =
	    text.at + (scan_marks(&parser->marks, text) ? text.len : scan_utf8(text));
	parser->newlines = 0;
}

bool
json_parser_more(struct json_parser *parser)
{
	parser->at = skip_space(parser, parser->at);
	return parser->at < parser->end;
}

/* Nothing closes a number or a word, so only a delimiter shows that "truex" or "1-2" is wrong. */
static bool
runs_on(const struct json_parser *parser, const char *end)
{
	return parser->nodes->type < JSON_STRING && end < parser->end && !json_is_space(*end) &&
	       *end != ',' && *end != ']';
}

const struct json *
json_parser_next(struct json_parser *parser, struct fault *fault)
{
	const char *start = parser->at;

	if (parser->valid_end < start)
		parser->valid_end =
		    start + scan_utf8((struct span){start, (size_t)(parser->end - start)});
	parser->fault = fault;
	parser->node_count = parser->key_count = parser->unescaped_keys.len = 0;

	const char *end = parse_value(parser, start, add_node(parser), parser->depth);
	if (end != NULL && runs_on(parser, end))
		end = expected(parser, end, "the end of the value");
	if (parser->valid_end < parser->end &&
	    (end != NULL ? parser->valid_end < end : parser->valid_end <= parser->error_at))
		end =
		    refuse(parser, parser->valid_end, "bytes that are not UTF-8, as JSON must be");
	if (end != NULL && end - start > JSON_MAX_BYTES)
		end = refuse(parser, start, JSON_TOO_LARGE);
	if (end == NULL)
		return NULL;
	parser->at = end;
	return parser->nodes;
}

const struct json *
json_parse(struct json_parser *parser, struct span text, struct fault *fault)
{
	text = without_bom(text);
	fault->line = fault->column = 1;
	if (text.len > JSON_MAX_BYTES) {
		fault_set(fault, JSON_TOO_LARGE);
		return NULL;
	}
	parser->copy.len = 0;
	buf_span(&parser->copy, text);
	json_parser_begin(parser, json_pad(&parser->copy));
	json_parser_more(parser);

	const struct json *value = json_parser_next(parser, fault);
	if (value != NULL && !json_parser_more(parser))
		return value;
	if (value != NULL)
		refuse(parser, parser->at, "more text follows the JSON value");
	fault_advance(fault,
	              (struct span){parser->text, (size_t)(parser->error_at - parser->text)});
	return NULL;
}

void
json_parser_free(struct json_parser *parser)
{
	buf_free(&parser->marks);
	buf_free(&parser->unescaped_keys);
	buf_free(&parser->copy);
	free(parser->nodes);
	free(parser->keys);
	*parser = (struct json_parser){0};
}

void
fault_advance(struct fault *fault, struct span passed)
{
	size_t newlines = scan_newlines(passed), column = 0;

	if (newlines == 0) {
		fault->column += passed.len;
		return;
	}
	while (passed.at[passed.len - 1 - column] != '\n')
		column++;
	fault->line += newlines;
	fault->column = column + 1;
}
