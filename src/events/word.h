/* Names and values as evidence spells them: letter case, escapes and padding hide nothing. */
#ifndef EVENTS_WORD_H
#define EVENTS_WORD_H

#include "base/text.h"
#include "json/json.h"

/* span_is_nocase, for a word that is not empty, with the usual answers found inline. */
static inline bool
word_is(struct span text, const char *word)
{
	return text.len == strlen(word) && ascii_lower(*text.at) == ascii_lower(*word) &&
	       (memcmp(text.at, word, strlen(word)) == 0 || span_is_nocase(text, word));
}

static inline bool
is_named(const struct json *member, const char *name)
{
	return word_is(json_key(member), name);
}

/* json_text, trimmed. */
static inline struct span
word_of(const struct json *value, struct buf *scratch)
{
	struct span text = json_text(value, scratch);

	if (text.len > 0 && (signed char)text.at[0] > ' ' &&
	    (signed char)text.at[text.len - 1] > ' ')
		return text;
	return span_trim(text);
}

/* The same, but a number stands for its spelling, as names and ids may be numbers. */
static inline struct span
label_of(const struct json *value, struct buf *scratch)
{
	return json_type(value) == JSON_NUMBER ? json_spelling(value) : word_of(value, scratch);
}

#endif
