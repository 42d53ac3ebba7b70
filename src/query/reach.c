#include "query/reach.h"
#include "base/memory.h"
#include "base/text.h"

enum { MAX_DEPTH = 64 };

struct walk {
	struct span rest;
	struct field **fields;
	int depth;
};

/* Words that give the input to their arguments alone, and read at most one member themselves. */
static const struct {
	const char *word, *member;
} plain_words[] = {
    {"and", NULL},          {"or", NULL},         {"true", NULL},           {"false", NULL},
    {"null", NULL},         {"need", NULL},       {"need_number", NULL},    {"need_string", NULL},
    {"need_boolean", NULL}, {"of_run", "run_id"}, {"at_least", "severity"},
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

static bool
add_name(struct walk *walk, struct span name)
{
	fields_add_member(walk->fields, name);
	return true;
}

static bool walk_expression(struct walk *walk);

static bool
walk_word(struct walk *walk, struct span word)
{
	if (span_is(word, "any") || span_is(word, "all"))
		return span_take(&walk->rest, "(") && walk_expression(walk) &&
		       span_take(&walk->rest, ";") && skip_expression(&walk->rest) &&
		       span_take(&walk->rest, ")");
	for (size_t i = 0; i < COUNT_OF(plain_words); i++)
		if (span_is(word, plain_words[i].word))
			return plain_words[i].member == NULL ||
			       add_name(walk, span_of(plain_words[i].member));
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
		return word.len > 0 && add_name(walk, word);
	case '$':
		return cut_word(rest).len > 0;
	case '"':
		return skip_string(rest);
	case '(':
		return walk_expression(walk) && span_take(rest, ")");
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
