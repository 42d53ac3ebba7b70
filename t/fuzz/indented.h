/* The same value in another layout: indented, with sorted keys, and in ASCII. */
#ifndef FUZZ_INDENTED_H
#define FUZZ_INDENTED_H

#include "json/write.h"

static inline void
start_line(struct buf *out, bool after_item, int depth)
{
	buf_printf(out, "%s\n%*s", after_item ? "," : "", 2 * depth, "");
}

static inline void
write_indented(struct buf *out, const struct json *value, int depth)
{
	if (value->type == JSON_STRING) {
		struct buf scratch = {0};

		json_write_ascii(out, json_text(value, &scratch));
		buf_free(&scratch);
		return;
	}
	if (value->size == 1) {
		json_write_compact(out, value);
		return;
	}
	buf_char(out, value->text[0]);
	if (value->type == JSON_ARRAY) {
		json_each (element, value) {
			start_line(out, element != value + 1, depth + 1);
			write_indented(out, element, depth + 1);
		}
	} else {
		json_each_sorted (member, value) {
			start_line(out, member != value + value->first, depth + 1);
			json_write_ascii(out, json_key(member));
			buf_string(out, ": ");
			write_indented(out, member, depth + 1);
		}
	}
	start_line(out, false, depth);
	buf_char(out, value->text[value->len - 1]);
}

#endif
