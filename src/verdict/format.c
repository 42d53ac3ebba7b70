#include <inttypes.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/output.h"
#include "base/text.h"
#include "verdict/format.h"
#include "verdict/markup.h"
#include "json/write.h"

struct printer {
	const struct format *format;
	const struct verdict *verdict;
	const struct outcome *outcome;
	uint64_t failure_number; /* from 1, across all input */
	struct buf out, reason, name;
};

/* Each function adds to printer->out. All but end may be NULL. */
struct format {
	const char *start;
	void (*outcome_start)(struct printer *printer);
	void (*failure)(struct printer *printer, const struct failure *failure);
	const char *outcome_end;
	void (*end)(struct printer *printer);
};

static const char *
verdict_word(const struct verdict *verdict)
{
	return verdict_passes(verdict) ? "PASS" : "FAIL";
}

static bool
wants_colour(void)
{
	const char *no_colour = getenv("NO_COLOR"), *terminal = getenv("TERM");

	return isatty(STDOUT_FILENO) && (no_colour == NULL || *no_colour == '\0') &&
	       (terminal == NULL || strcmp(terminal, "dumb") != 0);
}

static void
text_end(struct printer *printer)
{
	const struct verdict *verdict = printer->verdict;
	struct buf *out = &printer->out;

	if (wants_colour())
		buf_printf(out, "VERDICT: \033[1;%dm%s\033[0m", verdict_passes(verdict) ? 32 : 31,
		           verdict_word(verdict));
	else
		buf_printf(out, "VERDICT: %s", verdict_word(verdict));
	buf_string(out, "\nreason: ");
	text_printable(out, buf_view(&verdict->reason));
	buf_string(out, "\npolicy: ");
	text_printable(out, buf_view(&verdict->policy));
	/* v0 reserves this line, and fixes its text. */
	buf_string(out, "\nsignature: TODO\n");
}

/* Add lead, then text as a string, or null where it is empty. */
static void
json_field(struct buf *out, const char *lead, struct span text)
{
	buf_string(out, lead);
	if (text.len > 0)
		json_write_ascii(out, text);
	else
		buf_string(out, "null");
}

static void
json_failure(struct printer *printer, const struct failure *failure)
{
	const struct outcome *outcome = printer->outcome;
	struct buf *out = &printer->out;

	buf_string(out, printer->failure_number > 1 ? ",\n    {" : "\n    {");
	json_field(out, "\n      \"file\": ", span_of(outcome->file != NULL ? outcome->file : ""));
	buf_string(out, ",\n      \"line\": ");
	if (outcome->line > 0)
		buf_number(out, outcome->line);
	else
		buf_string(out, "null");
	json_field(out, ",\n      \"node\": ",
	           outcome->node.len > 0 ? buf_view(&printer->name) : SPAN(""));
	json_field(out, ",\n      \"policy\": ", failure->policy);
	json_field(out, ",\n      \"reason\": ", buf_view(&printer->reason));
	json_field(out, ",\n      \"severity\": ", failure->severity);
	buf_string(out, "\n    }");
}

static void
json_end(struct printer *printer)
{
	const struct verdict *verdict = printer->verdict;
	struct buf *out = &printer->out;

	buf_string(out, verdict_passes(verdict) ? "]" : "\n  ]");
	json_field(out, ",\n  \"policy\": ", buf_view(&verdict->policy));
	json_field(out, ",\n  \"reason\": ", buf_view(&verdict->reason));
	buf_printf(out, ",\n  \"results\": %" PRIu64 ",\n  \"verdict\": \"%s\"\n}\n",
	           verdict->result_count, verdict_word(verdict));
}

static void
xml_field(struct buf *out, const char *lead, struct span text)
{
	buf_string(out, lead);
	markup_xml(out, text);
}

/* Open a testcase, up to its ">". Readers drop cases of equal names, so each has a number. */
static void
junit_case(struct printer *printer, const char *kind, uint64_t number, struct span policy)
{
	struct buf *out = &printer->out;

	xml_field(out, "    <testcase classname=\"", buf_view(&printer->name));
	buf_string(out, "\" name=\"");
	buf_string(out, kind);
	buf_number(out, number);
	if (policy.len > 0)
		xml_field(out, ": ", policy);
	if (printer->outcome->file != NULL)
		xml_field(out, "\" file=\"", span_of(printer->outcome->file));
	buf_char(out, '"');
}

static void
junit_suite(struct printer *printer)
{
	uint64_t failures = printer->outcome->failure_count;
	struct buf *out = &printer->out;

	xml_field(out, "  <testsuite name=\"", buf_view(&printer->name));
	buf_printf(out, "\" tests=\"%" PRIu64 "\" failures=\"%" PRIu64 "\" errors=\"0\">\n",
	           failures > 0 ? failures : 1, failures);
	if (failures == 0) {
		junit_case(printer, "result ", printer->verdict->result_count + 1, SPAN(""));
		buf_string(out, "/>\n");
	}
}

static void
junit_failure(struct printer *printer, const struct failure *failure)
{
	struct span reason = buf_view(&printer->reason);
	struct buf *out = &printer->out;

	junit_case(printer, "failure ", printer->failure_number, failure->policy);
	xml_field(out, ">\n      <failure type=\"", failure->policy);
	xml_field(out, "\" message=\"", reason);
	xml_field(out, "\">", reason);
	buf_string(out, "</failure>\n    </testcase>\n");
}

static void
junit_end(struct printer *printer)
{
	buf_string(&printer->out, "</testsuites>\n");
}

static void
markdown_failure(struct printer *printer, const struct failure *failure)
{
	struct buf *out = &printer->out;

	buf_string(out, printer->failure_number > 1 ? "- " : "## VERDICT: FAIL\n\n- ");
	markup_code_span(out, buf_view(&printer->reason));
	buf_string(out, " under ");
	markup_code_span(out, failure->policy);
	buf_char(out, '\n');
}

static void
markdown_end(struct printer *printer)
{
	const struct verdict *verdict = printer->verdict;

	if (verdict_passes(verdict))
		buf_string(&printer->out, "## VERDICT: PASS\n");
	buf_printf(&printer->out, "\n%" PRIu64 " result%s, %" PRIu64 " failure%s.\n",
	           verdict->result_count, plural(verdict->result_count), verdict->failure_count,
	           plural(verdict->failure_count));
}

static const struct format formats[] = {
    [VERDICT_TEXT] = {"", NULL, NULL, "", text_end},
    [VERDICT_JSON] = {"{\n  \"failures\": [", NULL, json_failure, "", json_end},
    [VERDICT_JUNIT] = {"<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n"
                       "<testsuites name=\"agent-gate\">\n",
                       junit_suite, junit_failure, "  </testsuite>\n", junit_end},
    [VERDICT_MARKDOWN] = {"", NULL, markdown_failure, "", markdown_end},
};

static void
emit(struct printer *printer)
{
	output(buf_view(&printer->out));
	printer->out.len = 0;
}

static void
print_outcome(void *context, const struct outcome *outcome)
{
	struct printer *printer = context;
	const struct format *format = printer->format;

	printer->outcome = outcome;
	printer->name.len = 0;
	outcome_name(&printer->name, outcome);
	if (format->outcome_start != NULL)
		format->outcome_start(printer);
	for (struct span packed = outcome->failures; packed.len > 0;) {
		struct failure failure = failure_unpack(&packed);

		printer->failure_number++;
		printer->reason.len = 0;
		outcome_reason(&printer->reason, outcome, &failure);
		format->failure(printer, &failure);
		emit(printer);
	}
	buf_string(&printer->out, format->outcome_end);
	emit(printer);
}

void
verdict_print(struct verdict *verdict, struct stream stream, enum verdict_format format)
{
	struct printer printer = {.format = &formats[format], .verdict = verdict};
	bool lists_failures = printer.format->failure != NULL;

	verdict->criteria.first_only = !lists_failures;
	verdict->observe = lists_failures ? print_outcome : NULL;
	verdict->context = &printer;
	buf_string(&printer.out, printer.format->start);
	verdict_reduce(verdict, stream);
	verdict->observe = NULL;
	verdict->context = NULL;
	printer.format->end(&printer);
	emit(&printer);
	buf_free(&printer.out);
	buf_free(&printer.reason);
	buf_free(&printer.name);
}
