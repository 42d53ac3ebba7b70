#include "source/otlp.h"
#include "base/text.h"

/* Protobuf's JSON puts a 64-bit integer in quotes. */
static struct span
integer_spelling(const struct json *value)
{
	if (value->type != JSON_STRING)
		return json_spelling(value);
	struct span digits = {value->text + 1, value->len - 2}, rest = digits;

	span_take(&rest, "-");
	bool plain = rest.len == 1 || (rest.len > 1 && *rest.at != '0');
	span_cut_among(&rest, "0123456789");
	return plain && rest.len == 0 ? digits : json_spelling(value);
}

static void
write_list(struct buf *out, const struct json *values, bool keyed)
{
	buf_char(out, keyed ? '{' : '[');
	json_each (item, values) {
		const struct json *key = json_get(item, "key");

		if (item != values + 1)
			buf_char(out, ',');
		if (keyed) {
			buf_span(out,
			         json_type(key) == JSON_STRING ? json_spelling(key) : SPAN("\"\""));
			buf_char(out, ':');
		}
		otlp_write_plain(out, keyed ? json_get(item, "value") : item);
	}
	buf_char(out, keyed ? '}' : ']');
}

void
otlp_write_plain(struct buf *out, const struct json *value)
{
	const struct json *inner = json_type(value) == JSON_OBJECT ? json_first(value) : NULL;
	struct span type = inner != NULL ? json_key(inner) : SPAN("");

	if (span_is(type, "kvlistValue") || span_is(type, "arrayValue"))
		write_list(out, json_get(inner, "values"), span_is(type, "kvlistValue"));
	else if (span_is(type, "intValue"))
		buf_span(out, integer_spelling(inner));
	else
		buf_span(out, inner != NULL ? json_spelling(inner) : SPAN("null"));
}

void
otlp_write_attributes(struct buf *out, const struct json *list)
{
	write_list(out, list, true);
}
