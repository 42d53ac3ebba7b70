#include "query/reach.h"
#include "base/memory.h"
#include "base/text.h"

enum { MAX_DEPTH = 64 };

struct walk {
	struct span rest;
	struct field **fields;
	int depth;
};

#define TOOL_NAMES \
	".tool_name .tool.name .action.tool_name .governed_action.tool_name .request.tool_name"
#define TIMES ".time .timestamp .ts .created_at .eventTime .requestReceivedTimestamp"

/* Words that give the input to their arguments alone, and the paths that they read themselves. */
static const struct {
	const char *word, *paths;
} plain_words[] = {
    {"and", ""},
    {"or", ""},
    {"true", ""},
    {"false", ""},
    {"null", ""},
    {"need", ""},
    {"need_number", ""},
    {"need_string", ""},
    {"need_boolean", ""},
    {"of_run", ".run_id"},
    {"at_least", ".severity"},
    {"record_time", TIMES},
    {"between", TIMES},
    {"tool_name", TOOL_NAMES},
    {"by_tool", TOOL_NAMES " .steps"},
    {"refused",
     ".result.decision .policy.decision .status .tool.status .decision.action .outcome "
     ".steps .executionContext.action .action.value .intent .kind .decision.value .verdict"},
};

static struct span
cut_word(struct span *rest)
{
	size_t len = 0;

	while (len < rest->len && (ascii_alphanumeric(rest->at[len]) || rest->at[len] == '_'))
		len++;
	return span_cut(rest, len);
}

/* From after the opening quote. An interpolation is code, so it is given up on. */
static bool
skip_string(struct span *rest)
{
	for (;;) {
		span_cut_before(rest, "\"\\");
		if (span_take(rest, "\""))
			return true;
		if (rest->len < 2 || span_starts(*rest, "\\("))
			return false;
		span_cut(rest, 2);
	}
}

static bool
at_end_of_expression(struct span rest)
{
	return rest.len == 0 || ascii_among(*rest.at, ")];:");
}

/* Pass an expression that is not given the input. A def or a comment could hide where it ends. */
static bool
skip_expression(struct span *rest)
{
	for (size_t depth = 0; rest->len > 0 && (depth > 0 || !at_end_of_expression(*rest));) {
		struct span word = cut_word(rest);
		char c = (char)(word.len == 0 ? *span_cut(rest, 1).at : ' ');

		if (span_is(word, "def") || c == '#' || (c == '"' && !skip_string(rest)))
			return false;
		if (ascii_among(c, "([{"))
			depth++;
		else if (ascii_among(c, ")]}"))
			depth--;
	}
	return true;
}

static void
add_paths(struct walk *walk, struct span paths)
{
	for (; paths.len > 0; span_take(&paths, " ")) {
		struct json_path path = {0};

		json_path_parse(&path, span_cut_before(&paths, " "));
		fields_add(walk->fields, &path);
		json_path_free(&path);
	}
}

static bool walk_expression(struct walk *walk);

/* From after an opening parenthesis. */
static bool
walk_arguments(struct walk *walk)
{
	while (walk_expression(walk))
		if (!span_take(&walk->rest, ";"))
			return span_take(&walk->rest, ")");
	return false;
}

static bool
walk_word(struct walk *walk, struct span word)
{
	if (span_is(word, "any") || span_is(word, "all"))
		return span_take(&walk->rest, "(") && walk_expression(walk) &&
		       span_take(&walk->rest, ";") && skip_expression(&walk->rest) &&
		       span_take(&walk->rest, ")");
	for (size_t i = 0; i < COUNT_OF(plain_words); i++) {
		if (span_is(word, plain_words[i].word)) {
			add_paths(walk, span_of(plain_words[i].paths));
			return true;
		}
	}
	return false;
}

static bool
walk_token(struct walk *walk)
{
	struct span *rest = &walk->rest;

	if (span_cut_among(rest, ASCII_DIGITS).len > 0)
		return !span_take(rest, ".") || span_cut_among(rest, ASCII_DIGITS).len > 0;
	if (span_take(rest, "==") || span_take(rest, "!=") || span_take(rest, "<=") ||
	    span_take(rest, ">="))
		return true;

	struct span word = cut_word(rest);
	if (word.len > 0)
		return walk_word(walk, word);

	char c = *span_cut(rest, 1).at;
	switch (c) {
	case '.':
		word = cut_word(rest);
		fields_add_member(walk->fields, word);
		return word.len > 0;
	case '$':
		return cut_word(rest).len > 0;
	case '"':
		return skip_string(rest);
	case '(':
		return walk_arguments(walk);
	case '[':
		return walk_expression(walk) && span_take(rest, "]");
	case '|': /* binds least, so all that follows is given only what came before */
		return !span_starts(*rest, "=") && skip_expression(rest);
	default:
		return ascii_among(c, " \t\r\n,?<>+-*/%");
	}
}

/* Pass an expression that is given the input, if it only ever indexes that by name. */
static bool
walk_expression(struct walk *walk)
{
	bool plain = ++walk->depth <= MAX_DEPTH;

	while (plain && !at_end_of_expression(walk->rest))
		plain = walk_token(walk);
	walk->depth--;
	return plain;
}

bool
reach_find(struct field **fields, struct span program)
{
	struct walk walk = {program, fields, 0};

	return walk_expression(&walk) && walk.rest.len == 0;
}
