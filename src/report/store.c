#include <stdlib.h>

#include "base/memory.h"
#include "base/table.h"
#include "base/text.h"
#include "report/store.h"
#include "verdict/markup.h"
#include "json/write.h"

#define ELLIPSIS "..."

void *
store_array(struct store *store, size_t count, size_t size)
{
	store->blocks = xgrow(store->blocks, &store->room, store->count + 1, sizeof *store->blocks);
	return store->blocks[store->count++] = xcalloc(count + 1, size);
}

/* The whole characters at the start of text that take at most limit bytes once escaped. */
static struct span
fitting(struct store *store, struct span text, size_t limit)
{
	struct span rest = text;

	store->escaped.len = 0;
	while (rest.len > 0) {
		const char *start = rest.at;

		utf8_next(&rest);
		markup_xml(&store->escaped, (struct span){start, (size_t)(rest.at - start)});
		if (store->escaped.len > limit)
			return (struct span){text.at, (size_t)(start - text.at)};
	}
	return text;
}

struct span
store_text(struct store *store, struct span text, size_t limit)
{
	struct span ending = SPAN("");

	if (text.len == 0)
		return ending;
	if (fitting(store, text, limit).len < text.len) {
		ending = SPAN(ELLIPSIS);
		text = fitting(store, text, limit - ending.len);
	}
	char *copy = store_array(store, text.len + ending.len, 1);

	memcpy(copy, text.at, text.len);
	memcpy(copy + text.len, ending.at, ending.len);
	return (struct span){copy, text.len + ending.len};
}

struct span
store_value(struct store *store, const struct json *value, size_t limit)
{
	return store_text(store, value_label(value, &store->text), limit);
}

static struct span
store_file(struct store *store, struct span file)
{
	store->cut.len = 0;
	if (file.len > REPORT_NAME_BYTES) {
		buf_string(&store->cut, ELLIPSIS);
		while (file.len > REPORT_NAME_BYTES - strlen(ELLIPSIS))
			utf8_next(&file);
	}
	buf_span(&store->cut, file);
	return store_text(store, buf_view(&store->cut), REPORT_NAME_BYTES);
}

struct report_place
store_place(struct store *store, const char *file, uint64_t line)
{
	return (struct report_place){store_file(store, span_of(file != NULL ? file : "")), line};
}

struct report_finding
store_finding(struct store *store, struct report_finding finding)
{
	finding.policy = store_text(store, finding.policy, REPORT_NAME_BYTES);
	finding.severity = store_text(store, finding.severity, REPORT_NAME_BYTES / 4);
	finding.message = store_text(store, finding.message, REPORT_MESSAGE_BYTES);
	finding.node = store_text(store, finding.node, REPORT_NAME_BYTES);
	finding.place.file = store_file(store, finding.place.file);
	return finding;
}

void
store_free(struct store *store)
{
	for (size_t i = 0; i < store->count; i++)
		free(store->blocks[i]);
	free(store->blocks);
	buf_free(&store->escaped);
	buf_free(&store->cut);
	buf_free(&store->text);
}

struct span
value_label(const struct json *value, struct buf *scratch)
{
	if (json_type(value) == JSON_STRING)
		return json_text(value, scratch);
	scratch->len = 0;
	if (json_type(value) > JSON_NULL)
		json_write_compact(scratch, value);
	return buf_view(scratch);
}

uint64_t
text_key(struct span text)
{
	struct digest digest = digest_of(text);
	uint64_t key;

	memcpy(&key, digest.bytes, sizeof key);
	return key;
}

uint64_t
place_key(struct span file, uint64_t line)
{
	return table_hash(file) + line * UINT64_C(0x9e3779b97f4a7c15);
}
