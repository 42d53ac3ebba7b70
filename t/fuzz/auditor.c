/* An auditor's output: any bytes, a form feed, and an object, found whatever came before. */
#include "audit/trailer.h"
#include "fuzz.h"

enum { LIMIT = 300, STEP = 37 };

void
fuzz(struct span input)
{
	struct trailer trailer = {.limit = LIMIT};
	struct json_parser parser = {0};
	struct fault fault = {0};

	for (struct span rest = input; rest.len > 0;)
		REQUIRE(trailer_add(&trailer, span_cut(&rest, rest.len < STEP ? rest.len : STEP)));
	const struct json *found = trailer_find(&trailer);

	REQUIRE(found == NULL || json_type(found) == JSON_OBJECT);
	fuzz_first(&input);
	const struct json *last = json_parse(&parser, input, &fault);

	if (json_type(last) == JSON_OBJECT && input.len <= LIMIT)
		REQUIRE(found != NULL && span_equal(json_spelling(found), json_spelling(last)));
	trailer_release(&trailer);
	trailer_free(&trailer);
	json_parser_free(&parser);
}
