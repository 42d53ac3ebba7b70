/* A schema, a form feed, and a value: a miss is explained, and no layout changes the answer. */
#include "schema/schema.h"
#include "fuzz.h"
#include "indented.h"
#include "json/write.h"

/* Whether no reference could name a file outside the schema's own folder. */
static bool
stays_home(const struct json *value, struct buf *scratch)
{
	json_each (item, value) {
		if (json_type(value) == JSON_OBJECT && span_starts(json_key(item), "$") &&
		    !span_is(json_key(item), "$comment")) {
			struct span uri = json_text(item, scratch);

			span_cut_before(&uri, "#/%:");
			if (uri.len > 0 && *uri.at != '#' &&
			    !span_starts(json_text(item, scratch), "https://"))
				return false;
		}
		if (!stays_home(item, scratch))
			return false;
	}
	return true;
}

static void
check(const struct schema *schema, const struct json *value)
{
	struct json_parser parser = {0};
	struct checker checker = {0};
	struct fault fault = {0};
	struct buf sorted = {0};
	int answer = schema_check(schema, value, &checker, &fault);

	REQUIRE(answer < 0 || (answer == 1) == (checker.miss_count > 0));
	write_indented(&sorted, value, 0);
	int again = schema_check(schema, fuzz_parse(&parser, buf_view(&sorted)), &checker, &fault);

	REQUIRE(answer == again || answer < 0 || again < 0);
	json_parser_free(&parser);
	checker_free(&checker);
	buf_free(&sorted);
}

void
fuzz(struct span input)
{
	const struct schema_options options = {0};
	struct json_parser parser = {0};
	struct fault fault = {0};
	struct buf scratch = {0};
	struct span text = fuzz_first(&input);
	const struct json *value = json_parse(&parser, text, &fault);
	struct schema *schema = NULL;

	if (value != NULL && stays_home(value, &scratch))
		schema = schema_from_file(fuzz_file(text), &options, &fault);
	if (schema != NULL) {
		check(schema, value);
		if ((value = json_parse(&parser, input, &fault)) != NULL)
			check(schema, value);
		schema_free(schema);
	}
	json_parser_free(&parser);
	buf_free(&scratch);
}
