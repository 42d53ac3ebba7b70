/*
 * The one JSON reader. It takes RFC 8259 and nothing more, and also refuses text that is not
 * UTF-8, two equal keys in an object, and values past the limits below.
 *
 * Filters get their values from stream/stream.h. This is for text that is in memory already.
 */
#ifndef JSON_PARSE_H
#define JSON_PARSE_H

#include "base/diag.h"
#include "json/json.h"
#include "json/keys.h"

enum { JSON_MAX_BYTES = 256 << 20, JSON_MAX_DEPTH = 512 };

#define JSON_TOO_LARGE "a value is larger than 256 MiB"

/* A zeroed parser is ready. It keeps its memory from one text to the next. */
struct json_parser {
	const char *text, *end;
	const char *at;       /* the next byte to read; the caller may move it between values */
	uint64_t newlines;    /* passed so far in white space; the caller may reset it */
	int depth;            /* how many containers the caller has the next value in */
	const char *error_at; /* where the last failure was found */

	const char *valid_end; /* the text is UTF-8 from at up to here */
	struct buf marks, unescaped_keys, copy;
	struct json *nodes;
	struct json_key *keys;
	struct key_orders orders;
	size_t node_count, node_room, key_count;
	struct fault *fault;
};

/*
 * Parse a copy of text, which holds one value, after a BOM or not. Returns the value, or NULL with
 * the line, column and cause in *fault. Setting fault->file is the caller's part.
 */
const struct json *json_parse(struct json_parser *parser, struct span text, struct fault *fault);

void json_parser_free(struct json_parser *parser);

static inline bool
json_is_space(char c)
{
	return c == ' ' || c == '\n' || c == '\r' || c == '\t';
}

/* Put the zero bytes that the reader needs after the contents of text, and return those. */
static inline struct span
json_pad(struct buf *text)
{
	memset(buf_reserve(text, JSON_PADDING), 0, JSON_PADDING);
	return buf_view(text);
}

/* Start on a sequence of values, in place: JSON_PADDING zero bytes must follow text. */
void json_parser_begin(struct json_parser *parser, struct span text);

/* Move past white space, and say whether any text is left. */
bool json_parser_more(struct json_parser *parser);

/* Parse the value at parser->at and move past it; or return NULL, with a cause and error_at. */
const struct json *json_parser_next(struct json_parser *parser, struct fault *fault);

/* For a caller that reads an array's commas itself: fail as the reader would. Returns NULL. */
const char *json_parser_unclosed(struct json_parser *parser, const char *item_end, char closer);

/* Move a fault's line and column on from the start of passed to its end. */
void fault_advance(struct fault *fault, struct span passed);

#endif
