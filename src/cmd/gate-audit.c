/* gate-audit: run a command and record it. */
#include <inttypes.h>
#include <signal.h>

#include "audit/child.h"
#include "audit/outside.h"
#include "audit/record.h"
#include "audit/report.h"
#include "base/output.h"
#include "json/write.h"

#define OPTIONS_JOB(job) \
	{"agent-tool", "NAME", "the agent's name (default: COMMAND)", .text = &(job).tool}, \
	{ \
		"stdout", "FILE", "send the command's standard output to FILE", \
		    .text = &(job).stdout_file \
	}

static void
parse_job(struct job *job, const struct command *command, int argc, char **argv)
{
	job->command = options_parse(command, argc, argv);
	if (job->command.count == 0)
		usage_error("a command to run is needed");
	if (job->tool == NULL)
		job->tool = job->command.at[0];
	child_survive_failed_writes();
}

/* Open an object with what is known of the session id and the exit code. */
static void
begin_summary(struct buf *json, const struct audit *audit)
{
	buf_string(json, "{\"audit_session_id\":");
	if (audit->session_id.len > 0)
		json_write_string(json, buf_view(&audit->session_id));
	else
		buf_string(json, "null");
	if (audit->has_exit_code)
		buf_printf(json, ",\"exit_code\":%" PRId64, audit->exit_code);
}

static int
print(struct buf *json, int status)
{
	output(buf_view(json));
	buf_free(json);
	return output_close(status);
}

static int
run(int argc, char **argv)
{
	struct job job = {0};
	int format = 0;
	const struct option options[] = {
	    OPTIONS_JOB(job),
	    {"summary-format", "json", "the summary's format", .choice = &format},
	    {0},
	};
	const struct command command = {"gate-audit run", "[--] COMMAND...",
	                                "Run a command, record it, and print a summary.", options,
	                                true};
	struct audit audit = {0};
	struct fault fault = {0};
	struct buf json = {0};

	parse_job(&job, &command, argc, argv);
	if (record_session(&job, &audit, &fault) < 0)
		fault_die(&fault);
	begin_summary(&json, &audit);
	buf_string(&json, ",\"auditor\":\"gate-audit\"}\n");
	buf_free(&audit.session_id);
	return print(&json, (int)audit.exit_code);
}

static int
report(int argc, char **argv)
{
	int format = 0;
	const struct option options[] = {
	    {"format", "json", "the report's format", .choice = &format},
	    {0},
	};
	const struct command command = {"gate-audit report", "ID",
	                                "Check a recorded session against its id, and describe it.",
	                                options, false};
	struct arguments ids = options_parse(&command, argc, argv);
	struct fault fault = {0};
	struct buf json = {0};
	bool valid;

	if (ids.count != 1)
		usage_error("one session id is needed");
	if (report_session(&json, &valid, span_of(ids.at[0]), &fault) < 0)
		fault_die(&fault);
	return print(&json, valid ? EXIT_HOLDS : EXIT_BROKEN);
}

static int
own_audit(const struct job *job, struct audit *audit, struct fault *fault)
{
	struct buf unused = {0};
	int status = record_session(job, audit, fault);

	if (status == 0)
		status =
		    report_session(&unused, &audit->valid, buf_view(&audit->session_id), fault);
	buf_free(&unused);
	return status;
}

/*
 * A script must put us in the background to relay signals, and there sh has these two ignored.
 * The newline tells it that they will no longer be lost.
 */
static void
accept_interrupts(void)
{
	(void)signal(SIGINT, SIG_DFL);
	(void)signal(SIGQUIT, SIG_DFL);
	output(SPAN("\n"));
	output_flush();
}

static int
gather(int argc, char **argv)
{
	struct job job = {0};
	const char *auditor = NULL;
	const struct option options[] = {
	    OPTIONS_JOB(job),
	    {"audit-bin", "BIN", "ask this auditor, and record nothing here", .text = &auditor},
	    {"no-input", NULL, "keep standard input from the command", .flag = &job.no_input},
	    {0},
	};
	const struct command command = {"gate-audit gather", "[--] COMMAND...",
	                                "Run and report, and print the audit for gate-result.",
	                                options, true};
	struct audit audit = {0};
	struct fault fault = {0};
	struct buf json = {0}, error = {0};

	parse_job(&job, &command, argc, argv);
	accept_interrupts();
	bool gathered = (auditor != NULL ? outside_audit(auditor, &job, &audit, &fault)
	                                 : own_audit(&job, &audit, &fault)) == 0;
	bool valid = gathered && audit.valid;

	begin_summary(&json, &audit);
	buf_printf(&json, ",\"audit_valid\":%s", valid ? "true" : "false");
	if (!gathered) {
		fault_describe(&error, &fault);
		buf_string(&json, ",\"error\":");
		json_write_string(&json, buf_view(&error));
	}
	buf_string(&json, "}\n");
	buf_free(&error);
	buf_free(&audit.session_id);
	return print(&json, valid ? EXIT_HOLDS : EXIT_BROKEN);
}

int
main(int argc, char **argv)
{
	static const struct subcommand subcommands[] = {
	    {"run", "run a command, record it, and print a summary", run},
	    {"report", "check a recorded session against its id", report},
	    {"gather", "do both, here or through another auditor, for gate-result", gather},
	    {0},
	};

	return options_dispatch("gate-audit", "Run a command and record it.", subcommands, argc,
	                        argv);
}
