#include "result/plan.h"
#include "base/output.h"
#include "gate/severity.h"
#include "stream/finding.h"

static const char *node, *tool, *agent_id = "", *policy, *auditor, *stdout_file;
static struct arguments events;
static int denied = -1;
static bool strict, allow_empty;

static const struct option options[] = {
    {"node", "NAME", "the step or machine that the result is for", .text = &node},
    {"tool", "NAME", "the agent's tool", .text = &tool},
    {"agent-id", "ID", "the agent (default: the tool)", .text = &agent_id},
    {"policy-result", "FILE", "read violations from FILE after the command", .text = &policy},
    {"events", "FILE", "normalise these events after the command", .list = &events},
    {"stdout", "FILE", "save the command's standard output in FILE", .text = &stdout_file},
    {"audit-bin", "BIN", "the auditor (default: wfaudit, else gate-audit)", .text = &auditor},
    {"denied", SEVERITY_NAMES, "the severity of refusals that state none", .choice = &denied},
    {"strict", NULL, "make an event of no known kind CRITICAL", .flag = &strict},
    OPTION_ALLOW_EMPTY(allow_empty),
    {0},
};

static const struct command command = {"agent-gate-run", "[--] COMMAND...",
                                       "Run a command under an auditor, and print one gate result.",
                                       options, true};

static void
check_usage(struct arguments operands)
{
	if (node == NULL || tool == NULL)
		usage_error("--node and --tool are needed");
	if (policy == NULL && events.count == 0)
		usage_error("--policy-result or --events is needed");
	if (operands.count == 0)
		usage_error("a command to run is needed");
	if (events.count == 0 && (denied >= 0 || strict))
		usage_error("--denied and --strict apply only to --events");
	if ((policy != NULL && *policy == '\0') || (auditor != NULL && *auditor == '\0') ||
	    (stdout_file != NULL && *stdout_file == '\0'))
		usage_error("the name of a file or auditor is empty");
}

static bool
is_standard_input(const char *file)
{
	return file != NULL && (strcmp(file, "-") == 0 || strcmp(file, "/dev/stdin") == 0 ||
	                        strcmp(file, "/dev/fd/0") == 0);
}

static bool
reads_standard_input(void)
{
	for (size_t i = 0; i < events.count; i++)
		if (is_standard_input(events.at[i]))
			return true;
	return is_standard_input(policy);
}

static void
add_quoted(struct buf *sh, const char *text)
{
	buf_char(sh, '\'');
	for (; text != NULL && *text != '\0'; text++) {
		if (*text == '\'')
			buf_string(sh, "'\\''");
		else
			buf_char(sh, *text);
	}
	buf_char(sh, '\'');
}

static void
assign(struct buf *sh, const char *name, const char *value)
{
	buf_printf(sh, "_%s=", name);
	add_quoted(sh, value);
	buf_char(sh, '\n');
}

/* The arguments of gate-normalize, as words for eval: sh has only the one list. */
static void
add_normalizing(struct buf *words)
{
	const char *level = SEVERITY_NAMES;

	for (int i = 0; i < denied; i++)
		level += strcspn(level, "|") + 1;
	if (denied >= 0)
		buf_printf(words, "--denied %.*s ", (int)strcspn(level, "|"), level);
	buf_printf(words, "%s%s--", strict ? "--strict " : "", allow_empty ? "--allow-empty " : "");
	for (size_t i = 0; i < events.count; i++) {
		buf_char(words, ' ');
		add_quoted(words, events.at[i]);
	}
}

int
plan_main(int argc, char **argv)
{
	struct arguments operands = options_parse(&command, argc, argv);
	struct buf sh = {0}, normalizing = {0};

	check_usage(operands);
	if (events.count > 0)
		add_normalizing(&normalizing);
	assign(&sh, "node", node);
	assign(&sh, "tool", tool);
	assign(&sh, "agent_id", agent_id);
	assign(&sh, "policy", policy);
	assign(&sh, "events", buf_terminate(&normalizing));
	assign(&sh, "stdout", stdout_file);
	assign(&sh, "auditor", auditor);
	assign(&sh, "evidence_on_stdin", reads_standard_input() ? "yes" : "");
	buf_printf(&sh, "shift %zu\n", (size_t)argc - 1 - operands.count);
	output(buf_view(&sh));
	buf_free(&normalizing);
	buf_free(&sh);
	return output_close(EXIT_HOLDS);
}
