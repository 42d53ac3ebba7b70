#include <errno.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/output.h"
#include "base/text.h"
#include "result/checks.h"
#include "result/inputs.h"
#include "result/result.h"
#include "result/sh.h"
#include "result/verify.h"
#include "stream/input.h"
#include "json/parse.h"
#include "json/write.h"

enum { FOLDER = 1, STATUSES, REASON };

static struct result result = {.node = "evidence", .tool = "agent-gate-verify"};
static struct check_options given;
static struct arguments files;
static const char *folder;

static const struct option options[] = {
    OPTIONS_CHECKS(given),
    OPTIONS_RESULT(result),
    {0},
};

static const struct command command = {
    "agent-gate-verify", "[FILE...]",
    "Check GATE evidence from end to end, and print one gate result.", options, false};

static void
parse(int argc, char **argv)
{
	static char dash[] = "-", *standard_input[] = {dash};

	files = options_parse(&command, argc, argv);
	check_denied(given.denied);
	if (files.count == 0)
		files = (struct arguments){standard_input, 1};
}

static const char *
refusal(void)
{
	if (given.keys != NULL && given.hashes_only)
		return KEYS_OR_HASHES_ONLY;
	if (given.keys == NULL && given.heads.count == 0 && given.checkpoint == NULL &&
	    !given.hashes_only)
		return "anyone can reseal a ledger: give --keys, --head with a hash that you "
		       "trust, "
		       "--checkpoint, or --hashes-only if consistency is enough";
	return NULL;
}

int
verify_plan_main(int argc, char **argv)
{
	struct buf sh = {0}, words = {0};

	parse(argc, argv);
	sh_assign(&sh, "refusal", refusal());
	for (enum check check = 0; check < CHECKS; check++) {
		check_add_options(&words, check, given);
		sh_assign_words(&sh, check_name(check), &words);
	}
	inputs_plan(&sh, files);
	output(buf_view(&sh));
	buf_free(&sh);
	return output_close(EXIT_HOLDS);
}

/* Add a file of the folder. One that cannot be read whole adds nothing, and returns -1. */
static int
load(struct buf *text, const char *name, const char *suffix, struct fault *fault)
{
	struct buf path = {0};

	buf_printf(&path, "%s/%s%s", folder, name, suffix);
	int status = input_slurp(text, buf_terminate(&path), JSON_MAX_BYTES, fault);
	if (status < 0)
		text->len = 0;
	fault->file = NULL;
	buf_free(&path);
	return status;
}

static void
spell_in_json(struct buf *out, struct span name)
{
	struct buf string = {0};

	json_write_ascii(&string, name);
	buf_add(out, string.at + 1, string.len - 2);
	buf_free(&string);
}

/* The same for what a checker wrote, naming the input as the user did. */
static int
load_renamed(struct buf *text, enum check check, bool messages, struct fault *fault)
{
	struct buf written = {0};
	int status = load(&written, check_name(check), messages ? ".said" : "", fault);

	inputs_rename(text, buf_view(&written), folder, files,
	              messages ? text_printable : spell_in_json);
	buf_free(&written);
	return status;
}

static void __attribute__((format(printf, 1, 2))) lacks(const char *format, ...)
{
	struct buf reason = {0};
	va_list arguments;

	va_start(arguments, format);
	buf_vprintf(&reason, format, arguments);
	va_end(arguments);
	result_lacks(&result, buf_view(&reason));
	buf_free(&reason);
}

/* Take off the last line, and return it without the "tool: " that starts it. */
static struct span
cut_cause(struct buf *said)
{
	struct span cause = span_trim(buf_view(said));
	const char *newline = memrchr(cause.at, '\n', cause.len);

	said->len = newline != NULL ? (size_t)(newline + 1 - said->at) : 0;
	if (newline != NULL)
		span_cut(&cause, (size_t)(newline + 1 - cause.at));
	const char *colon = memmem(cause.at, cause.len, ": ", 2);
	if (colon != NULL)
		span_cut(&cause, (size_t)(colon + 2 - cause.at));
	return cause;
}

/* Checkers that stumble on the same input say the same, and once is enough. */
static void
lacks_once(struct span cause, struct buf *causes)
{
	for (struct span rest = buf_view(causes); rest.len > 0;)
		if (span_equal(span_unpack(&rest), cause))
			return;
	buf_pack(causes, cause);
	result_lacks(&result, cause);
}

static void
take_findings(enum check check, long status)
{
	struct buf text = {0};
	struct fault fault = {0};
	size_t before = result.found.count;

	if (load_renamed(&text, check, false, &fault) < 0 ||
	    result_add_policy(&result, buf_view(&text), &fault) < 0)
		lacks("%s left no whole policy result: %s", check_command(check), fault.cause);
	else if (status == EXIT_BROKEN && result.found.count == before)
		lacks("%s failed, and gave no finding", check_command(check));
	buf_free(&text);
}

/* Pass on what a checker said, and take what it found. Returns whether it ran and found nothing. */
static bool
take_check(enum check check, long status, struct buf *causes)
{
	struct buf said = {0};
	struct fault fault;
	struct span cause = {0};
	size_t before = result.found.count + result.missing.count;

	load_renamed(&said, check, true, &fault);
	if (status == EXIT_TROUBLE)
		cause = cut_cause(&said);
	(void)write_all(STDERR_FILENO, buf_view(&said));
	if (status == EXIT_HOLDS || status == EXIT_BROKEN)
		take_findings(check, status);
	else if (cause.len > 0)
		lacks_once(cause, causes);
	else
		lacks("%s is missing, was killed or could not write to %s (status %ld)",
		      check_command(check), folder, status);
	buf_free(&said);
	return status == EXIT_HOLDS && result.found.count + result.missing.count == before;
}

static void
take_heads(void)
{
	struct buf *id = &result.audit.session_id;
	struct fault fault;

	/* A check that did not end has left none, and has said why. */
	if (load(id, "heads", "", &fault) < 0 && fault.os_error != ENOENT)
		lacks("cannot read the ledger's heads in %s: %s", folder, fault.cause);
	id->len = span_trim(buf_view(id)).len;
	for (size_t i = 0; i < id->len; i++)
		if (id->at[i] == '\n')
			id->at[i] = ',';
}

static bool
input_is_unchanged(void)
{
	struct buf stamps = {0};
	struct fault fault;

	load(&stamps, "stamps", "", &fault);
	const char *changed = inputs_changed(files, buf_view(&stamps));
	if (changed != NULL)
		lacks("%s: the file changed while it was checked; check a copy, or wait for its "
		      "writer to finish",
		      changed);
	buf_free(&stamps);
	return changed == NULL;
}

/* The verdict will say only that the audit is invalid. */
static void
say_first_finding(void)
{
	struct span packed = buf_view(&result.found.packed);
	struct json_parser parser = {0};
	struct buf scratch = {0};
	struct fault fault = {0};
	const struct json *finding = json_parse(&parser, span_unpack(&packed), &fault);
	struct span message = json_text(json_get(finding, "message"), &scratch);

	say("%.*s (finding 1 of %zu)", (int)message.len, message.at, result.found.count);
	buf_free(&scratch);
	json_parser_free(&parser);
}

static void
take_checks(char *statuses)
{
	struct buf causes = {0};

	result.audit.valid = input_is_unchanged();
	for (enum check check = 0; check < CHECKS; check++) {
		if (!check_is_due(check, &given))
			continue;
		char *start = statuses;
		long status = strtol(start, &statuses, 10);
		bool clean = take_check(check, statuses != start ? status : -1, &causes);

		result.audit.valid &= clean || check == CHECK_EVENTS;
	}
	take_heads();
	if (!result.audit.valid && result.found.count > 0)
		say_first_finding();
	buf_free(&causes);
}

int
verify_end_main(int argc, char **argv)
{
	if (argc <= REASON)
		die("%s is for agent-gate-verify's own use", argv[0]);
	folder = argv[FOLDER];
	parse(argc - REASON, argv + REASON);
	if (*argv[REASON] != '\0')
		result_lacks(&result, span_of(argv[REASON]));
	else
		take_checks(argv[STATUSES]);

	int status = result.missing.count > 0                       ? EXIT_TROUBLE
	             : result.found.critical || !result.audit.valid ? EXIT_BROKEN
	                                                            : EXIT_HOLDS;
	result.audit.exit_code = status;
	result.audit.has_exit_code = true;
	result_write(&result);
	result_free(&result);
	return output_close(status);
}
