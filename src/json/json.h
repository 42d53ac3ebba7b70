/*
 * A parsed JSON value: one node in a flat array, followed by the nodes of all that it holds.
 * Nodes point into the text that was parsed, and last until their parser reads the next value.
 *
 * Every function here takes NULL for a value that is absent, so look-ups chain without checks.
 */
#ifndef JSON_JSON_H
#define JSON_JSON_H

#include <stdint.h>

#include "base/buf.h"

enum json_type {
	JSON_ABSENT,
	JSON_NULL,
	JSON_FALSE,
	JSON_TRUE,
	JSON_NUMBER,
	JSON_STRING,
	JSON_ARRAY,
	JSON_OBJECT,
};

enum json_flag {
	JSON_ESCAPED = 1,         /* a string that holds an escape */
	JSON_RESPELL = 2,         /* a value that canonical form may spell otherwise */
	JSON_INTEGRAL = 4,        /* a number written with no fraction and no exponent */
	JSON_KEY_ESCAPED = 8,     /* a member whose key was unescaped, and lies outside the text */
	JSON_UTF16_SORT = 16,     /* an object whose keys sort otherwise in UTF-16 than in UTF-8 */
	JSON_PLAIN_FRACTION = 32, /* a number that needs no exponent, and has a point and none */
};

/* This many bytes past the end of any text or key of a node may be read. */
enum { JSON_PADDING = 64 };

struct json {
	const char *text; /* as spelled, with its quotes or brackets */
	const char *key;  /* of an object's member: its name, unescaped */
	uint32_t len, key_len;
	uint32_t size;  /* nodes in this value, itself included */
	uint32_t first; /* of an object: how far on its least key's member is, or 0 */
	uint32_t next;  /* of a member: how far from the object the next key's member is, or 0 */
	uint8_t type, flags;
};

/* Visit an array's elements or an object's members, as written. Anything else has none. */
#define json_each(item, parent) \
	for (const struct json *item##_parent = (parent), *(item) = json_first(item##_parent); \
	     (item) != NULL; (item) = json_after(item##_parent, item))

/* Visit the members of an object, which must be one, by their keys' code points. */
#define json_each_sorted(member, object) \
	for (const struct json *(member) = (object) + (object)->first; (member) != (object); \
	     (member) = (object) + (member)->next)

static inline const struct json *
json_first(const struct json *parent)
{
	return parent != NULL && parent->size > 1 ? parent + 1 : NULL;
}

static inline const struct json *
json_after(const struct json *parent, const struct json *item)
{
	return item + item->size < parent + parent->size ? item + item->size : NULL;
}

static inline enum json_type
json_type(const struct json *value)
{
	return value != NULL ? (enum json_type)value->type : JSON_ABSENT;
}

/* The value's own bytes in the input. It must be present. */
static inline struct span
json_spelling(const struct json *value)
{
	return (struct span){value->text, value->len};
}

static inline struct span
json_key(const struct json *member)
{
	return (struct span){member->key, member->key_len};
}

struct span json_escaped_key_spelling(const struct json *member);

/* A member's key as it is in the input, with its quotes. */
static inline struct span
json_key_spelling(const struct json *member)
{
	if (member->flags & JSON_KEY_ESCAPED)
		return json_escaped_key_spelling(member);
	return (struct span){member->key - 1, (size_t)member->key_len + 2};
}

/* The member with this key, or NULL, also where object is no object. A linear search. */
static inline const struct json *
json_find(const struct json *object, struct span key)
{
	if (json_type(object) != JSON_OBJECT)
		return NULL;
	const struct json *end = object + object->size;
	for (const struct json *member = object + 1; member < end; member += member->size)
		if (span_equal(json_key(member), key))
			return member;
	return NULL;
}

static inline const struct json *
json_get(const struct json *object, const char *key)
{
	return json_find(object, span_of(key));
}

static inline const struct json *
json_get_in(const struct json *object, const char *parent, const char *key)
{
	return json_get(json_get(object, parent), key);
}

/* Add a string's text to out, unescaped. An unpaired surrogate becomes U+FFFD. */
void json_unescape(struct buf *out, const struct json *string);

/*
 * A string's text, unescaped; empty for any other value. Only a string with escapes uses scratch,
 * replacing what it held, so two texts that are wanted at once need a scratch each.
 */
static inline struct span
json_text(const struct json *value, struct buf *scratch)
{
	if (json_type(value) != JSON_STRING)
		return SPAN("");
	if (!(value->flags & JSON_ESCAPED))
		return (struct span){value->text + 1, value->len - 2};
	scratch->len = 0;
	json_unescape(scratch, value);
	return buf_view(scratch);
}

bool json_escaped_equals(const struct json *string, struct span text);

/* Whether value is a string with this text, however it is escaped. */
static inline bool
json_equals(const struct json *value, struct span text)
{
	if (json_type(value) != JSON_STRING)
		return false;
	if (value->flags & JSON_ESCAPED)
		return json_escaped_equals(value, text);
	return span_equal((struct span){value->text + 1, value->len - 2}, text);
}

static inline bool
json_is(const struct json *value, const char *text)
{
	return json_equals(value, span_of(text));
}

/* Whether value is a number that is exactly an int64_t, however spelled: 7, 7.0 or 0.7e1. */
bool json_integer(const struct json *value, int64_t *integer);

/* The double nearest to a number, which must be one; infinite where it overflows. */
double json_double(const struct json *number);

/* How many elements or members. */
size_t json_count(const struct json *parent);

/* For messages: "an object", "a string", "null", "nothing" and so on. */
const char *json_type_name(const struct json *value);

#endif
