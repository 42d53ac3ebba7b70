#include <stdlib.h>

#include "base/memory.h"
#include "json/fields.h"
#include "json/write.h"

static struct field *
field_named(struct field **fields, struct span name)
{
	while (*fields != NULL && !span_equal((*fields)->name, name))
		fields = &(*fields)->next;
	if (*fields == NULL) {
		*fields = xcalloc(1, sizeof **fields);
		(*fields)->name = (struct span){xstrndup(name.at, name.len), name.len};
	}
	return *fields;
}

void
fields_add(struct field **fields, const struct json_path *path)
{
	for (struct span rest = buf_view(&path->names); rest.len > 0;) {
		struct field *field = field_named(fields, span_unpack(&rest));

		field->whole |= rest.len == 0;
		fields = &field->parts;
	}
}

void
fields_add_member(struct field **fields, struct span name)
{
	field_named(fields, name)->whole = true;
}

void
fields_write(struct buf *out, const struct field *fields, const struct json *value)
{
	if (fields == NULL || value->type != JSON_OBJECT) {
		buf_span(out, json_spelling(value));
		return;
	}
	buf_char(out, '{');
	for (size_t start = out->len; fields != NULL; fields = fields->next) {
		const struct json *member = json_find(value, fields->name);

		if (member == NULL)
			continue;
		if (out->len > start)
			buf_char(out, ',');
		json_write_key(out, member);
		fields_write(out, fields->whole ? NULL : fields->parts, member);
	}
	buf_char(out, '}');
}

void
fields_free(struct field *fields)
{
	while (fields != NULL) {
		struct field *next = fields->next;

		fields_free(fields->parts);
		free((char *)fields->name.at);
		free(fields);
		fields = next;
	}
}
