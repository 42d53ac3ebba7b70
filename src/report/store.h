/* The memory behind a report's model, and the cutting of its texts. */
#ifndef REPORT_STORE_H
#define REPORT_STORE_H

#include "report/model.h"

/* Zeroed, it is empty. What it gives out lasts until store_free. */
struct store {
	void **blocks;
	size_t count, room;
	struct buf escaped, cut, text;
};

/* A zeroed array. */
void *store_array(struct store *store, size_t count, size_t size);

/* A copy of text, cut so that markup_xml makes at most limit bytes of it. */
struct span store_text(struct store *store, struct span text, size_t limit);

/* The same for any value, or for NULL. */
struct span store_value(struct store *store, const struct json *value, size_t limit);

/* A long file name keeps its end. The file may be NULL. */
struct report_place store_place(struct store *store, const char *file, uint64_t line);

/* A copy of a finding, with each text cut. */
struct report_finding store_finding(struct store *store, struct report_finding finding);

void store_free(struct store *store);

/* A string's text, or another value's JSON; empty for null or NULL. It may lie in scratch. */
struct span value_label(const struct json *value, struct buf *scratch);

/* A number that stands for a text in a table: the start of its digest. */
uint64_t text_key(struct span text);

/* The same for a line of a file. */
uint64_t place_key(struct span file, uint64_t line);

#endif
