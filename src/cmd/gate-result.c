/* gate-result: assemble one agent.gate.result.v0. */
#include <errno.h>
#include <stdlib.h>

#include "base/output.h"
#include "result/plan.h"
#include "result/result.h"
#include "result/verify.h"

enum { UNSTATED = -1, STATED_TRUE };

static struct result result;
static const char *audit_file, *session_id, *exit_code;
static int validity = UNSTATED;
static struct arguments earlier, missing;

static const struct option options[] = {
    OPTIONS_RESULT(result),
    {"audit", "FILE", "take the audit that 'gate-audit gather' wrote", .text = &audit_file},
    {"audit-valid", "true|false", "or state whether the audit holds", .choice = &validity},
    {"session-id", "ID", "with --audit-valid, the audit's session", .text = &session_id},
    {"exit-code", "N", "with --audit-valid, how the command ended", .text = &exit_code},
    {"earlier", "FILE COPY", "COPY is what FILE once held, and counts too", .pairs = &earlier},
    {"copy", "FILE COPY", "where a violation names COPY, name FILE", .pairs = &result.copies},
    {"missing", "REASON", "fail the result for evidence that is missing", .list = &missing},
    {0},
};

static const struct command command = {
    "gate-result", "[FILE...]",
    "Assemble one agent.gate.result.v0 from an audit and policy results.", options, false};

static void
state_audit(struct audit *audit)
{
	char *end;

	audit->valid = validity == STATED_TRUE;
	if (session_id != NULL)
		buf_string(&audit->session_id, session_id);
	if (exit_code == NULL)
		return;
	errno = 0;
	audit->exit_code = strtoll(exit_code, &end, 10);
	audit->has_exit_code = true;
	if (end == exit_code || *end != '\0' || errno != 0)
		usage_error("--exit-code takes a whole number, not '%s'", exit_code);
}

/* No copy may go unread, so each must be the only one of a file that is named. */
static void
check_copies(struct arguments files)
{
	for (size_t i = 0; i < earlier.count; i += 2) {
		bool named = false;

		for (size_t j = 0; j < files.count; j++)
			named |= strcmp(files.at[j], earlier.at[i]) == 0;
		if (!named)
			usage_error("--earlier names %s, which is not a FILE", earlier.at[i]);
		for (size_t j = 0; j < i; j += 2)
			if (strcmp(earlier.at[j], earlier.at[i]) == 0)
				usage_error("--earlier names %s twice", earlier.at[i]);
	}
}

static void
check_usage(struct arguments files)
{
	if (result.node == NULL || result.tool == NULL)
		usage_error("--node and --tool are needed");
	if (audit_file != NULL && validity != UNSTATED)
		usage_error("give --audit or --audit-valid, not both");
	if (audit_file == NULL && validity == UNSTATED && missing.count == 0)
		usage_error("--audit or --audit-valid is needed");
	if (validity == UNSTATED && (session_id != NULL || exit_code != NULL))
		usage_error("--session-id and --exit-code go with --audit-valid");
	check_copies(files);
}

static const char *
copy_of(const char *file)
{
	for (size_t i = 0; i < earlier.count; i += 2)
		if (strcmp(earlier.at[i], file) == 0)
			return earlier.at[i + 1];
	return NULL;
}

static int
assemble(int argc, char **argv)
{
	struct arguments files = options_parse(&command, argc, argv);

	check_usage(files);
	state_audit(&result.audit);
	for (size_t i = 0; i < missing.count; i++)
		result_lacks(&result, span_of(missing.at[i]));
	if (audit_file != NULL)
		result_read_audit(&result, audit_file);
	for (size_t i = 0; i < files.count; i++)
		result_read_policy(&result, files.at[i], copy_of(files.at[i]));
	if (files.count == 0 && missing.count == 0)
		result_read_policy(&result, "-", NULL);
	result_write(&result);

	int status = result.missing.count > 0 ? EXIT_TROUBLE : EXIT_HOLDS;
	result_free(&result);
	return output_close(status);
}

int
main(int argc, char **argv)
{
	if (argc > 1 && strcmp(argv[1], "--plan-run") == 0)
		return plan_main(argc - 1, argv + 1);
	if (argc > 1 && strcmp(argv[1], "--plan-verify") == 0)
		return verify_plan_main(argc - 1, argv + 1);
	if (argc > 1 && strcmp(argv[1], "--end-verify") == 0)
		return verify_end_main(argc - 1, argv + 1);
	return assemble(argc, argv);
}
