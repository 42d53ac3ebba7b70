/*
 * Room for the whole form is reserved first. Each step then takes the place to write at and
 * returns the next, or NULL after refuse().
 */
#include <stdlib.h>

#include "base/memory.h"
#include "base/text.h"
#include "json/canon.h"
#include "json/escape.h"
#include "json/keys.h"
#include "json/number.h"

struct writer {
	struct canon *canon;
	enum canon_status status;
	const char *start;                    /* of out, for json_canon_adding */
	struct added_member *added, *no_more; /* those that it has yet to write */
};

static char *
refuse(struct writer *writer, enum canon_status status, const struct json *value)
{
	writer->status = status;
	writer->canon->refused = value;
	return NULL;
}

static char *
put_respelled_string(struct writer *writer, char *to, struct span string, const struct json *value)
{
	const char *at = string.at, *end = at + string.len;

	for (;;) {
		if (*at != '\\') {
			size_t plain = plain_run(at, end);

			to = padded_copy(to, (struct span){at, plain}, JSON_PADDING / 2);
			if ((at += plain) == end)
				return to;
		}
		int32_t code = escape_read(&at);
		if (is_surrogate(code))
			return refuse(writer, CANON_SURROGATE, value);
		to = code >= 0x80 ? utf8_put(to, code) : escape_write(to, code);
	}
}

static char *
put_respelled(struct writer *writer, char *to, const struct json *value)
{
	if (value->type == JSON_STRING)
		return put_respelled_string(writer, to, json_spelling(value), value);
	enum canon_status status = number_write(&to, value, writer->canon);

	writer->canon->dialects_differ = true;
	return status == CANON_OK ? to : refuse(writer, status, value);
}

static char *put_array(struct writer *writer, char *to, const struct json *array);
static char *put_object(struct writer *writer, char *to, const struct json *object);

static inline char *
put_value(struct writer *writer, char *to, const struct json *value)
{
	if (value->type == JSON_OBJECT)
		return put_object(writer, to, value);
	if (value->type == JSON_ARRAY)
		return put_array(writer, to, value);
	if (value->flags & JSON_RESPELL)
		return put_respelled(writer, to, value);
	return padded_copy(to, json_spelling(value), JSON_PADDING);
}

/* Every item is written with a comma after it, and the closer takes the last one's place. */
static inline char *
put_closer(char *to, char closer)
{
	to -= to[-1] == ',';
	*to = closer;
	return to + 1;
}

static char *
put_array(struct writer *writer, char *to, const struct json *array)
{
	*to++ = '[';
	json_each (element, array) {
		if ((to = put_value(writer, to, element)) == NULL)
			return NULL;
		*to++ = ',';
	}
	return put_closer(to, ']');
}

static char *
put_added(struct writer *writer, char *to)
{
	struct added_member *added = writer->added++;

	to = (char *)memcpy(to, added->text.at, added->text.len) + added->text.len;
	added->end = (size_t)(to - writer->start);
	*to++ = ',';
	return to;
}

static inline __attribute__((always_inline)) char *
put_member(struct writer *writer, char *to, const struct json *member, bool adding)
{
	if (member == writer->canon->omit[0] || member == writer->canon->omit[1])
		return to;
	for (int order; adding && writer->added < writer->no_more &&
	                (order = span_compare(writer->added->key, json_key(member))) <= 0;) {
		to = put_added(writer, to);
		if (order == 0)
			return to;
	}
	if (!(member->flags & JSON_KEY_ESCAPED))
		to = padded_copy(to, json_key_spelling(member), JSON_PADDING / 2);
	else if ((to = put_respelled_string(writer, to, json_key_spelling(member), member)) == NULL)
		return NULL;
	*to++ = ':';
	if ((to = put_value(writer, to, member)) == NULL)
		return NULL;
	*to++ = ',';
	return to;
}

static int
by_utf16(const void *a, const void *b)
{
	return keys_compare_utf16(json_key(*(const struct json *const *)a),
	                          json_key(*(const struct json *const *)b));
}

static char *
put_members_by_utf16(struct writer *writer, char *to, const struct json *object, bool adding)
{
	const struct json **members = xcalloc(json_count(object), sizeof(const struct json *));
	size_t count = 0;

	json_each (member, object)
		members[count++] = member;
	qsort(members, count, sizeof(const struct json *), by_utf16);
	for (size_t i = 0; i < count && to != NULL; i++)
		to = put_member(writer, to, members[i], adding);
	free(members);
	return to;
}

static inline __attribute__((always_inline)) char *
put_members(struct writer *writer, char *to, const struct json *object, bool adding)
{
	if (object->flags & JSON_UTF16_SORT) {
		writer->canon->dialects_differ = true;
		if (writer->canon->dialect == DIALECT_JCS)
			return put_members_by_utf16(writer, to, object, adding);
	}
	json_each_sorted (member, object)
		if ((to = put_member(writer, to, member, adding)) == NULL)
			break;
	return to;
}

static char *
put_object(struct writer *writer, char *to, const struct json *object)
{
	*to++ = '{';
	to = put_members(writer, to, object, false);
	return to != NULL ? put_closer(to, '}') : NULL;
}

static char *
reserve(struct buf *out, const struct json *value, size_t more)
{
	return buf_reserve(out, value->len + (size_t)value->size * NUMBER_MAX_GROWTH +
	                            NUMBER_SCRATCH + JSON_PADDING + more);
}

static enum canon_status
finish(struct buf *out, const char *end, const struct writer *writer)
{
	if (end != NULL)
		out->len = (size_t)(end - out->at);
	return writer->status;
}

enum canon_status
json_canon(struct buf *out, const struct json *value, struct canon *canon)
{
	struct writer writer = {.canon = canon};

	return finish(out, put_value(&writer, reserve(out, value, 0), value), &writer);
}

enum canon_status
json_canon_adding(struct buf *out, const struct json *object, struct added_member *added,
                  size_t count, struct canon *canon)
{
	size_t more = count;

	for (size_t i = 0; i < count; i++)
		more += added[i].text.len;
	char *to = reserve(out, object, more);
	struct writer writer = {canon, CANON_OK, out->at, added, added + count};

	*to++ = '{';
	if ((to = put_members(&writer, to, object, true)) == NULL)
		return writer.status;
	while (writer.added < writer.no_more)
		to = put_added(&writer, to);
	return finish(out, put_closer(to, '}'), &writer);
}

int
canon_fault(struct fault *fault, enum canon_status status, const struct canon *canon)
{
	struct buf number = {0};

	if (status == CANON_SURROGATE)
		return fault_set(fault, "an unpaired surrogate escape has no canonical form");
	text_excerpt(&number, json_spelling(canon->refused), 40);
	if (status == CANON_OVERFLOW)
		fault_set(fault, "the number %s overflows a double", buf_terminate(&number));
	else
		fault_set(fault,
		          "RFC 8785 would change the integer %s; use --dialect python to keep "
		          "its digits, or --lossy to round it",
		          buf_terminate(&number));
	buf_free(&number);
	return -1;
}
