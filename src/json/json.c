#include "json/json.h"
#include "json/escape.h"

void
json_unescape(struct buf *out, const struct json *string)
{
	struct span escaped = {string->text + 1, string->len - 2};
	char *end = unescape(buf_reserve(out, escaped.len), escaped, false);

	out->len = (size_t)(end - out->at);
}

bool
json_escaped_equals(const struct json *string, struct span text)
{
	size_t len = string->len - 2;
	struct buf unescaped = {0};

	if (text.len >= len || text.len < len / ESCAPE_MAX_BYTES)
		return false;
	json_unescape(&unescaped, string);
	bool equal = span_equal(buf_view(&unescaped), text);
	buf_free(&unescaped);
	return equal;
}

struct span
json_escaped_key_spelling(const struct json *member)
{
	const char *close = member->text - 1;

	while (*close != '"')
		close--;
	/* Inside the key a backslash comes before every quote, and none comes before the key. */
	const char *open = close - 1;
	while (*open != '"' || open[-1] == '\\')
		open--;
	return (struct span){open, (size_t)(close + 1 - open)};
}

size_t
json_count(const struct json *parent)
{
	size_t count = 0;

	json_each (item, parent)
		count++;
	return count;
}

const char *
json_type_name(const struct json *value)
{
	static const char *const names[] = {
	    [JSON_ABSENT] = "nothing", [JSON_NULL] = "null",        [JSON_FALSE] = "false",
	    [JSON_TRUE] = "true",      [JSON_NUMBER] = "a number",  [JSON_STRING] = "a string",
	    [JSON_ARRAY] = "an array", [JSON_OBJECT] = "an object",
	};

	return names[json_type(value)];
}
