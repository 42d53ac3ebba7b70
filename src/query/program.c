#include <stdlib.h>

#include "base/memory.h"
#include "base/text.h"
#include "query/guard.h"
#include "query/program.h"
#include "query/value.h"
#include "share/share.h"
#include "json/scan.h"

/* No variable of these names exists, so a program that needs one does not compile. */
#define BARRED "$__barred_"
#define RENAMED_ENV "$_E_"

#define EMPTY "the program is empty"
#define OUT_OF_REACH " is not available: a program sees only its input and its arguments"

static const char *const barred[] = {
    "env",
    "get_jq_origin",
    "get_prog_origin",
    "get_search_list",
    "input",
    "input_filename",
    "input_line_number",
    "inputs",
    "localtime",
    "modulemeta",
    "now",
    "strflocaltime(f)",
};

/* libjq 1.6 takes error(null) for empty, and lets stderr write to the terminal unchecked. */
static const char repairs[] = "def _raise: error;"
                              "def error: if . == null then \"null\" else . end | _raise;"
                              "def error(f): f | error;"
                              "def stderr: debug;\n";

/*
 * Only whole definitions go before a program, and nothing after it, so there is no bracket for it
 * to close. And since import and include must come first, jq's own grammar refuses them.
 */
static void
add_prelude(struct buf *text, bool with_module)
{
	for (size_t i = 0; i < COUNT_OF(barred); i++)
		buf_printf(text, "def %s: " BARRED "%.*s;", barred[i], (int)strcspn(barred[i], "("),
		           barred[i]);
	buf_string(text, repairs);
	if (with_module)
		buf_span(text, share_jq[0].bytes);
}

/* Takes the messages of libjq, and keeps the first. */
static void
keep_first(void *context, jv message)
{
	struct buf *first = context;

	if (first != NULL && first->len == 0)
		buf_span(first, value_text(message));
	jv_free(message);
}

static uint64_t debug_lines;

uint64_t
program_debug_lines(void)
{
	return debug_lines;
}

static void
say_debug(void *unused, jv value)
{
	struct buf text = {0};

	(void)unused;
	debug_lines++;
	value_excerpt(&text, value);
	say("debug: %s", buf_terminate(&text));
	buf_free(&text);
}

static jv
variables_of(struct arguments pairs)
{
	jv variables = jv_object();

	for (size_t i = 0; i + 1 < pairs.count; i += 2)
		variables =
		    jv_object_set(variables, jv_string(pairs.at[i]), jv_string(pairs.at[i + 1]));
	return variables;
}

static void
cut_at(char *text, const char *rest)
{
	char *found = strstr(text, rest);

	if (found != NULL)
		*found = '\0';
}

/* libjq says "jq: error: CAUSE at <top-level>, line N", and then quotes the line. */
static void
explain(struct fault *fault, char *message, uint64_t prelude_lines, uint64_t program_lines)
{
	static const char place[] = " at <top-level>, line ";
	const char *found = strstr(message, place);
	uint64_t line = found != NULL ? strtoull(found + strlen(place), NULL, 10) : 0;

	line = line > prelude_lines ? line - prelude_lines : 0;
	fault->line = line < program_lines ? line : program_lines;
	cut_at(message, place);
	cut_at(message, " (Unix shell quoting issues?)");
	cut_at(message, "\n");

	struct span cause = span_of(message);
	span_take(&cause, "jq: error: ");
	if (span_take(&cause, BARRED))
		fault_set(fault, "%.*s" OUT_OF_REACH, (int)strcspn(cause.at, " "), cause.at);
	else if (span_starts(cause, RENAMED_ENV " "))
		fault_set(fault, "$ENV" OUT_OF_REACH);
	else if (span_starts(cause, "syntax error, unexpected import") ||
	         span_starts(cause, "syntax error, unexpected include"))
		fault_set(fault, "a module" OUT_OF_REACH);
	else if (span_starts(cause, "Top-level program not given"))
		fault_set(fault, EMPTY);
	else
		fault_set(fault, "%s", cause.at);
}

static jq_state *
compile(struct span program, const struct query_options *options, struct fault *fault)
{
	struct buf text = {0}, message = {0};
	jq_state *jq = jq_init();

	if (jq == NULL)
		guard_no_memory(NULL);
	jq_set_nomem_handler(jq, guard_no_memory, NULL);
	add_prelude(&text, options->with_module);

	size_t prelude_lines = scan_newlines(buf_view(&text));
	buf_span(&text, program);
	jq_set_attr(jq, jv_string("JQ_ORIGIN"), jv_string("/dev/null"));
	jq_set_attr(jq, jv_string("PROGRAM_ORIGIN"), jv_string("/dev/null"));
	jq_set_attr(jq, jv_string("JQ_LIBRARY_PATH"), jv_array());
	jq_set_debug_cb(jq, say_debug, NULL);
	jq_set_error_cb(jq, keep_first, &message);
	if (jq_compile_args(jq, buf_terminate(&text), variables_of(options->pairs))) {
		jq_set_error_cb(jq, keep_first, NULL);
	} else {
		explain(fault, buf_terminate(&message), prelude_lines, scan_newlines(program) + 1);
		jq_teardown(&jq);
	}
	buf_free(&text);
	buf_free(&message);
	return jq;
}

/*
 * No definition can bar $ENV, which would hold the guard's fixed environment and so mislead.
 * Under another name, libjq tells a use of it from the same letters in a string or a comment.
 */
static bool
compiles_without_env(struct span program, const struct query_options *options, struct fault *fault)
{
	char *renamed = xstrndup(program.at, program.len);
	bool compiles = true;

	for (char *at = renamed; (at = strchr(at, '$')) != NULL;) {
		at += 1 + strspn(at + 1, " \t\r\n");
		if (strncmp(at, "ENV", 3) == 0 && !ascii_alphanumeric(at[3]) && at[3] != '_')
			memcpy(at, &RENAMED_ENV[1], 3);
	}
	if (!span_is(program, renamed)) {
		jq_state *jq = compile(span_of(renamed), options, fault);

		compiles = jq != NULL;
		jq_teardown(&jq);
	}
	free(renamed);
	return compiles;
}

/* libjq 1.6 takes a carriage return for no white space. */
static void
add_without_crlf(struct buf *out, struct span text)
{
	for (size_t i = 0; i < text.len; i++)
		if (text.at[i] != '\r' || (i + 1 < text.len && text.at[i + 1] != '\n'))
			buf_char(out, text.at[i]);
}

jq_state *
program_compile(const char *program, const struct query_options *options, struct fault *fault)
{
	struct buf text = {0};
	jq_state *jq = NULL;

	add_without_crlf(&text, without_bom(span_of(program)));
	if (span_trim(buf_view(&text)).len == 0) {
		fault->line = 0;
		fault_set(fault, EMPTY);
	} else if (compiles_without_env(buf_view(&text), options, fault)) {
		jq = compile(buf_view(&text), options, fault);
	}
	buf_free(&text);
	return jq;
}
