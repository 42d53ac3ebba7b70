/* The reader and the writers: canonical form is a fixed point, and no layout changes it. */
#include "fuzz.h"
#include "indented.h"
#include "json/canon.h"
#include "json/write.h"

static void
require_form(struct span text, struct canon canon, struct span form)
{
	struct json_parser parser = {0};
	struct buf again = {0};

	REQUIRE(json_canon(&again, fuzz_parse(&parser, text), &canon) == CANON_OK);
	REQUIRE(span_equal(buf_view(&again), form));
	json_parser_free(&parser);
	buf_free(&again);
}

static void
check_dialect(const struct json *value, struct canon canon)
{
	struct buf form = {0}, text = {0};

	if (json_canon(&form, value, &canon) == CANON_OK) {
		require_form(buf_view(&form), canon, buf_view(&form));
		json_write_compact(&text, value);
		require_form(buf_view(&text), canon, buf_view(&form));
		text.len = 0;
		write_indented(&text, value, 0);
		require_form(buf_view(&text), canon, buf_view(&form));
		if (!canon.dialects_differ) {
			canon.dialect = canon.dialect == DIALECT_JCS ? DIALECT_PYTHON : DIALECT_JCS;
			require_form(json_spelling(value), canon, buf_view(&form));
		}
	} else {
		REQUIRE(form.len == 0 && canon.refused != NULL);
	}
	buf_free(&form);
	buf_free(&text);
}

void
fuzz(struct span input)
{
	struct json_parser parser = {0};
	struct fault fault = {0};
	struct buf string = {0};
	const struct json *value = json_parse(&parser, input, &fault);

	if (value != NULL) {
		check_dialect(value, (struct canon){.dialect = DIALECT_JCS});
		check_dialect(value, (struct canon){.dialect = DIALECT_JCS, .lossy = true});
		check_dialect(value, (struct canon){.dialect = DIALECT_PYTHON});
	} else {
		REQUIRE(fault.cause[0] != '\0' && fault.line > 0);
	}
	json_write_string(&string, input);
	REQUIRE(json_type(fuzz_parse(&parser, buf_view(&string))) == JSON_STRING);
	json_parser_free(&parser);
	buf_free(&string);
}
