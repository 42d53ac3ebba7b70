#include "result/plan.h"
#include "base/output.h"
#include "result/checks.h"
#include "result/inputs.h"
#include "result/result.h"
#include "result/sh.h"

static struct result result;
static const char *policy, *auditor, *stdout_file;
static struct arguments events;
static struct check_options given;

static const struct option options[] = {
    OPTIONS_RESULT(result),
    {"policy-result", "FILE", "read violations from FILE after the command", .text = &policy},
    {"events", "FILE", "normalise these events after the command", .list = &events},
    {"stdout", "FILE", "save the command's standard output in FILE", .text = &stdout_file},
    {"audit-bin", "BIN", "the auditor (default: wfaudit, else gate-audit)", .text = &auditor},
    OPTIONS_EVENTS(given),
    OPTIONS_LOGS(given),
    OPTION_ALLOW_EMPTY(given.allow_empty),
    {0},
};

static const struct command command = {"agent-gate-run", "[--] COMMAND...",
                                       "Run a command under an auditor, and print one gate result.",
                                       options, true};

static void
check_usage(struct arguments operands)
{
	if (result.node == NULL || result.tool == NULL)
		usage_error("--node and --tool are needed");
	if (policy == NULL && events.count == 0)
		usage_error("--policy-result or --events is needed");
	if (operands.count == 0)
		usage_error("a command to run is needed");
	if (events.count == 0 &&
	    (given.denied != NULL || given.strict || given.sources.count > 0 || given.skip_text))
		usage_error("--denied, --strict, --source and --skip-text apply only to --events");
	check_denied(given.denied);
	if ((policy != NULL && *policy == '\0') || (auditor != NULL && *auditor == '\0') ||
	    (stdout_file != NULL && *stdout_file == '\0'))
		usage_error("the name of a file or auditor is empty");
}

static bool
reads_standard_input(void)
{
	for (size_t i = 0; i < events.count; i++)
		if (is_standard_input(events.at[i]))
			return true;
	return is_standard_input(policy);
}

/* The arguments of gate-normalize, as words for eval: sh has only the one list. */
static void
add_normalizing(struct buf *words)
{
	check_add_options(words, CHECK_EVENTS, given);
	buf_string(words, " --");
	for (size_t i = 0; i < events.count; i++)
		sh_word(words, events.at[i]);
}

int
plan_main(int argc, char **argv)
{
	struct arguments operands = options_parse(&command, argc, argv);
	struct buf sh = {0}, normalizing = {0};

	check_usage(operands);
	if (events.count > 0)
		add_normalizing(&normalizing);
	sh_assign(&sh, "node", result.node);
	sh_assign(&sh, "tool", result.tool);
	sh_assign(&sh, "agent_id", result.agent_id);
	sh_assign(&sh, "policy", policy);
	sh_assign_words(&sh, "events", &normalizing);
	sh_assign(&sh, "stdout", stdout_file);
	sh_assign(&sh, "auditor", auditor);
	sh_assign(&sh, "evidence_on_stdin", reads_standard_input() ? "yes" : "");
	buf_printf(&sh, "shift %zu\n", (size_t)argc - 1 - operands.count);
	output(buf_view(&sh));
	buf_free(&sh);
	return output_close(EXIT_HOLDS);
}
