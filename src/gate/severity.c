#include "gate/severity.h"
#include "base/memory.h"
#include "base/text.h"

void
severity_normalize(struct buf *out, struct span text)
{
	text = span_trim(text);
	if (text.len == 0)
		text = SPAN("UNKNOWN");
	while (text.len > 0) {
		/* The two letters beyond ASCII that are I in upper case, or i in lower. */
		if (span_starts(text, "\xc4\xb1") || span_starts(text, "\xc4\xb0")) {
			span_cut(&text, 2);
			buf_char(out, 'I');
			continue;
		}
		char c = *span_cut(&text, 1).at;
		buf_char(out, (char)(c == '-' ? '_' : ascii_upper(c)));
	}
}

bool
severity_from_json(struct buf *out, const struct json *value)
{
	enum json_type type = json_type(value);
	struct buf scratch = {0};

	if (type == JSON_ARRAY || type == JSON_OBJECT)
		return false;
	if (type == JSON_NUMBER || type == JSON_TRUE || type == JSON_FALSE)
		severity_normalize(out, json_spelling(value));
	else
		severity_normalize(out, json_text(value, &scratch));
	buf_free(&scratch);
	return true;
}

enum severity_rank
severity_rank(struct span text)
{
	static const struct {
		const char *name;
		enum severity_rank rank;
	} levels[] = {
	    {"INFO", SEVERITY_INFO},         {"LOW", SEVERITY_LOW},   {"MEDIUM", SEVERITY_MEDIUM},
	    {"WARNING", SEVERITY_MEDIUM},    {"HIGH", SEVERITY_HIGH}, {"ERROR", SEVERITY_HIGH},
	    {"CRITICAL", SEVERITY_CRITICAL},
	};
	enum severity_rank rank = SEVERITY_UNLISTED;
	struct buf name = {0};

	severity_normalize(&name, text);
	for (size_t i = 0; i < COUNT_OF(levels); i++)
		if (span_is(buf_view(&name), levels[i].name))
			rank = levels[i].rank;
	buf_free(&name);
	return rank;
}
