#include "result/plan.h"
#include "base/output.h"
#include "result/checks.h"
#include "result/earlier.h"
#include "result/inputs.h"
#include "result/result.h"
#include "result/sh.h"

static struct result result;
static const char *policy, *auditor, *stdout_file;
static struct arguments events, sensors;
static struct check_options given;

static const struct option options[] = {
    OPTIONS_RESULT(result),
    {"policy-result", "FILE", "read violations from FILE after the command", .text = &policy},
    {"events", "FILE", "normalise these events after the command", .list = &events},
    OPTION_SENSOR(sensors),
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

static size_t
log_count(void)
{
	return events.count + sensors.count;
}

static const char *
log_at(size_t index)
{
	return index < events.count ? events.at[index] : sensors.at[index - events.count];
}

/* A sensor that is named twice, or as events too, is read once. */
static bool
is_repeated_sensor(size_t index)
{
	for (size_t i = 0; index >= events.count && i < index; i++)
		if (strcmp(log_at(i), log_at(index)) == 0)
			return true;
	return false;
}

static void
check_usage(struct arguments operands)
{
	if (result.node == NULL || result.tool == NULL)
		usage_error("--node and --tool are needed");
	if (policy == NULL && log_count() == 0)
		usage_error("--policy-result, --events or --sensor is needed");
	if (operands.count == 0)
		usage_error("a command to run is needed");
	if (log_count() == 0 &&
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
	for (size_t i = 0; i < log_count(); i++)
		if (is_standard_input(log_at(i)))
			return true;
	return is_standard_input(policy);
}

/* The arguments of gate-normalize, as words for eval: sh has only the one list. */
static void
plan_logs(struct buf *sh)
{
	struct buf words = {0};

	buf_string(&words, "--collect --check-seals");
	check_add_options(&words, CHECK_EVENTS, given);
	sh_assign_words(sh, "options", &words);
	sh_options(&words, (const struct option[]){OPTION_SENSOR(sensors), {0}});
	if (log_count() > 0)
		buf_string(&words, " --");
	for (size_t i = 0; i < log_count(); i++)
		if (!is_repeated_sensor(i))
			sh_word(&words, log_at(i));
	sh_assign_words(sh, "events", &words);
}

static void
add_pair(struct buf *words, const char *before, size_t index)
{
	buf_string(words, before);
	sh_word(words, log_at(index));
	buf_printf(words, " \"$_tmp/log.%zu.kept\"", index);
}

/* For each log that holds something already: a command to copy it, and the two names as words. */
static void
plan_copies(struct buf *sh)
{
	struct buf keep = {0}, pairs = {0}, copies = {0};

	for (size_t i = 0; i < log_count(); i++) {
		if (is_standard_input(log_at(i)) || is_repeated_sensor(i) ||
		    !earlier_is_worth_keeping(log_at(i), stdout_file))
			continue;
		add_pair(&keep, "\nkeep", i);
		add_pair(&pairs, "", i);
		add_pair(&copies, " --copy", i);
	}
	sh_assign_words(sh, "keep", &keep);
	sh_assign_words(sh, "pairs", &pairs);
	sh_assign_words(sh, "copies", &copies);
}

int
plan_main(int argc, char **argv)
{
	struct arguments operands = options_parse(&command, argc, argv);
	struct buf sh = {0};

	check_usage(operands);
	sh_assign(&sh, "node", result.node);
	sh_assign(&sh, "tool", result.tool);
	sh_assign(&sh, "agent_id", result.agent_id);
	sh_assign(&sh, "policy", policy);
	plan_logs(&sh);
	plan_copies(&sh);
	sh_assign(&sh, "stdout", stdout_file);
	sh_assign(&sh, "auditor", auditor);
	sh_assign(&sh, "evidence_on_stdin", reads_standard_input() ? "yes" : "");
	/* The last line shows a script that cannot see our status that the plan is whole. */
	buf_printf(&sh, "shift %zu\n# end\n", (size_t)argc - 1 - operands.count);
	output(buf_view(&sh));
	buf_free(&sh);
	return output_close(EXIT_HOLDS);
}
