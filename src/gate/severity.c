#include "gate/severity.h"
#include "base/memory.h"
#include "base/text.h"

/* Take one byte of the normal spelling off *rest, which is not empty. */
static char
next_normal(struct span *rest)
{
	char c = *span_cut(rest, 1).at;

	/* U+0130 and U+0131: what a Turkish locale makes of i and I when it changes their case. */
	if (c == '\xc4' && rest->len > 0 && (*rest->at == '\xb0' || *rest->at == '\xb1')) {
		span_cut(rest, 1);
		return 'I';
	}
	return (char)(c == '-' ? '_' : ascii_upper(c));
}

void
severity_normalize(struct buf *out, struct span text)
{
	text = span_trim(text);
	if (text.len == 0)
		buf_string(out, "UNKNOWN");
	while (text.len > 0)
		buf_char(out, next_normal(&text));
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
	char name[sizeof "CRITICAL"];
	size_t len = 0;

	for (text = span_trim(text); text.len > 0 && len < sizeof name;)
		name[len++] = next_normal(&text);
	for (size_t i = 0; i < COUNT_OF(levels); i++)
		if (span_is((struct span){name, len}, levels[i].name))
			return levels[i].rank;
	return SEVERITY_UNLISTED;
}
