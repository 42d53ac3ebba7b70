/* A pattern, a form feed, and a text: a group around the pattern changes no answer. */
#include "schema/pattern.h"
#include "fuzz.h"
#include "json/scan.h"

static void
compare_grouped(const struct pattern *pattern, struct span source, struct span text)
{
	struct pattern_scratch scratch = {0};
	struct fault fault = {0};
	struct buf grouped = {0};

	buf_string(&grouped, "(?:");
	buf_span(&grouped, source);
	buf_string(&grouped, "|[])");
	struct pattern *same = pattern_compile(buf_view(&grouped), &fault);
	enum pattern_result one = pattern_match(pattern, text, &scratch);
	enum pattern_result other = same ? pattern_match(same, text, &scratch) : PATTERN_LIMIT;

	REQUIRE(one == other || one == PATTERN_LIMIT || other == PATTERN_LIMIT);
	if (same != NULL)
		pattern_free(same);
	pattern_scratch_free(&scratch);
	buf_free(&grouped);
}

void
fuzz(struct span input)
{
	struct fault fault = {0};
	struct buf copy = {0};

	buf_span(&copy, input);
	struct span text = json_pad(&copy);

	if (scan_utf8(text) == text.len) {
		struct span source = fuzz_first(&text);
		struct pattern *pattern = pattern_compile(source, &fault);

		if (pattern != NULL) {
			compare_grouped(pattern, source, text);
			pattern_free(pattern);
		}
	}
	buf_free(&copy);
}
