#include "query/value.h"
#include "base/table.h"
#include "base/text.h"

enum { RECENT_BITS = 10, KEY_BYTES = 64, WORD_BYTES = 20, EXCERPT_BYTES = 120 };

/* Records repeat their keys and short words. One met again needs no allocation, check or hash. */
struct recent {
	struct span text; /* the string's own bytes; at is NULL in an empty slot */
	jv string;
};

static struct recent recent_keys[1 << RECENT_BITS], recent_words[1 << RECENT_BITS];

static jv
string_of(struct span text, struct recent *recent, size_t longest)
{
	if (text.len > longest)
		return jv_string_sized(text.at, (int)text.len);

	struct recent *slot = &recent[table_hash_ends(text) >> (64 - RECENT_BITS)];
	if (slot->text.at == NULL || !span_equal(slot->text, text)) {
		if (slot->text.at != NULL)
			jv_free(slot->string);
		slot->string = jv_string_sized(text.at, (int)text.len);
		slot->text = value_text(slot->string);
	}
	return jv_copy(slot->string);
}

jv
value_key(struct span text)
{
	return string_of(text, recent_keys, KEY_BYTES);
}

static jv
array_of(const struct json *json)
{
	jv array = jv_array_sized((int)json_count(json));
	int index = 0;

	json_each (item, json)
		array = jv_array_set(array, index++, value_from_json(item));
	return array;
}

static jv
object_of(const struct json *json)
{
	jv object = jv_object();

	json_each (member, json)
		object =
		    jv_object_set(object, value_key(json_key(member)), value_from_json(member));
	return object;
}

jv
value_from_json(const struct json *json)
{
	static struct buf unescaped;

	switch (json_type(json)) {
	case JSON_OBJECT:
		return object_of(json);
	case JSON_ARRAY:
		return array_of(json);
	case JSON_STRING:
		return string_of(json_text(json, &unescaped), recent_words, WORD_BYTES);
	case JSON_NUMBER:
		return jv_number(json_double(json));
	case JSON_TRUE:
		return jv_true();
	case JSON_FALSE:
		return jv_false();
	default:
		return jv_null();
	}
}

enum json_type
value_type(jv value)
{
	static const enum json_type types[] = {
	    [JV_KIND_INVALID] = JSON_ABSENT, [JV_KIND_NULL] = JSON_NULL,
	    [JV_KIND_FALSE] = JSON_FALSE,    [JV_KIND_TRUE] = JSON_TRUE,
	    [JV_KIND_NUMBER] = JSON_NUMBER,  [JV_KIND_STRING] = JSON_STRING,
	    [JV_KIND_ARRAY] = JSON_ARRAY,    [JV_KIND_OBJECT] = JSON_OBJECT,
	};

	return types[jv_get_kind(value)];
}

struct span
value_text(jv value)
{
	if (jv_get_kind(value) != JV_KIND_STRING)
		return SPAN("");
	return (struct span){jv_string_value(value),
	                     (size_t)jv_string_length_bytes(jv_copy(value))};
}

void
value_excerpt(struct buf *out, jv value)
{
	jv text = jv_dump_string(value, 0);

	text_excerpt(out, value_text(text), EXCERPT_BYTES);
	jv_free(text);
}
