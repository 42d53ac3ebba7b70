#include "json/path.h"
#include "base/text.h"
#include "json/parse.h"
#include "json/write.h"

static bool
take(struct span *rest, const char *token)
{
	bool found = span_starts(*rest, token);

	if (found)
		span_cut(rest, strlen(token));
	return found;
}

static bool
take_quoted_name(struct json_path *path, struct span *rest)
{
	struct json_parser parser = {0};
	struct buf scratch = {0};
	struct fault fault;
	size_t close = 1;

	while (close < rest->len && rest->at[close] != '"')
		close += rest->at[close] == '\\' ? 2 : 1;
	if (close >= rest->len || rest->at[0] != '"')
		return false;
	const struct json *name = json_parse(&parser, span_cut(rest, close + 1), &fault);
	buf_pack(&path->names, json_text(name, &scratch));
	buf_free(&scratch);
	json_parser_free(&parser);
	return name != NULL;
}

static bool
is_name_byte(char c)
{
	return (ascii_lower(c) >= 'a' && ascii_lower(c) <= 'z') || ascii_digit(c) || c == '_' ||
	       c == '-' || (c & 0x80) != 0;
}

static bool
take_name(struct json_path *path, struct span *rest)
{
	size_t len = 0;

	if (take(rest, ".[]") || (path->names.len > 0 && take(rest, "[]"))) {
		buf_pack(&path->names, SPAN(JSON_PATH_EACH));
		path->iterates = true;
		return true;
	}
	if (take(rest, ".[") || (path->names.len > 0 && take(rest, "[")))
		return take_quoted_name(path, rest) && take(rest, "]");
	if (!take(rest, "."))
		return false;
	while (len < rest->len && is_name_byte(rest->at[len]))
		len++;
	if (len == 0)
		return take_quoted_name(path, rest);
	buf_pack(&path->names, span_cut(rest, len));
	return true;
}

bool
json_path_parse(struct json_path *path, struct span text)
{
	*path = (struct json_path){0};
	if (span_is(text, "."))
		return true;
	while (take_name(path, &text))
		if (text.len == 0)
			return true;
	return false;
}

void
json_path_free(struct json_path *path)
{
	buf_free(&path->names);
}

const struct json *
json_path_get(const struct json_path *path, const struct json *root)
{
	for (struct span names = buf_view(&path->names); names.len > 0;)
		root = json_find(root, span_unpack(&names));
	return root;
}

static const struct json *
write_replacing(struct buf *out, struct span names, const struct json *value,
                struct span replacement)
{
	if (names.len == 0) {
		buf_span(out, replacement);
		return NULL;
	}
	if (json_type(value) > JSON_NULL && value->type != JSON_OBJECT)
		return value;
	struct span name = span_unpack(&names);
	const struct json *target = json_find(value, name), *obstacle = NULL;

	buf_char(out, '{');
	json_each (member, value) {
		json_write_key(out, member);
		if (member == target)
			obstacle = write_replacing(out, names, member, replacement);
		else
			json_write_compact(out, member);
		buf_char(out, ',');
	}
	if (target == NULL) {
		json_write_string(out, name);
		buf_char(out, ':');
		write_replacing(out, names, NULL, replacement);
	} else {
		out->len--;
	}
	buf_char(out, '}');
	return obstacle;
}

const struct json *
json_path_set(struct buf *out, const struct json_path *path, const struct json *root,
              struct span replacement)
{
	return write_replacing(out, buf_view(&path->names), root, replacement);
}
