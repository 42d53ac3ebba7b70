#include <stdlib.h>

#include "audit/child.h"
#include "audit/outside.h"
#include "audit/trailer.h"
#include "base/memory.h"

enum { SUMMARY_LIMIT = 1 << 20, RUN_WORDS = 9 };

/* One call of the auditor, and the object that ends its standard output. */
struct call {
	struct child child;
	struct trailer trailer;
	struct sink shown;
	bool show_output;
	const struct json *answer;
};

static bool
receive(void *context, enum channel channel, struct span bytes)
{
	struct call *call = context;

	if ((channel == CHANNEL_ERR || call->show_output) && !sink_write(&call->shown, bytes))
		return false;
	return channel == CHANNEL_ERR || trailer_add(&call->trailer, bytes);
}

static int
make_call(struct call *call, const char *const *argv, struct fault *fault)
{
	struct child *child = &call->child;

	call->shown = sink_to_stderr();
	child->argv = (char *const *)argv;
	child->receive = receive;
	child->context = call;
	if (child_start(child, fault) < 0)
		return -1;
	child_wait(child);
	/* Once the auditor has answered, what a process that it left behind writes is no answer. */
	if (trailer_find(&call->trailer) == NULL)
		child_linger(child);
	child_close(child);
	trailer_release(&call->trailer);
	call->answer = trailer_find(&call->trailer);

	if (sink_close(&call->shown, fault) < 0)
		return -1;
	if (child->signal != 0)
		return fault_set(fault, "'%s %s' was killed by signal %d", argv[0], argv[1],
		                 child->signal);
	if (call->answer == NULL)
		return fault_set(fault,
		                 "'%s %s' exited with status %d, and its output does not end in a "
		                 "valid JSON object of at most %zu MiB",
		                 argv[0], argv[1], child->exit_code, call->trailer.limit >> 20);
	return 0;
}

/* gate-audit keeps the command's output off its own, so only it can save that. */
static bool
saves_output_itself(const char *auditor)
{
	const char *slash = strrchr(auditor, '/');

	return strcmp(slash != NULL ? slash + 1 : auditor, "gate-audit") == 0;
}

static const char **
run_arguments(const char *auditor, const struct job *job)
{
	const char *const start[] = {auditor, "run", "--agent-tool", job->tool, "--summary-format",
	                             "json"};
	const char **argv = xcalloc(RUN_WORDS + job->command.count + 1, sizeof *argv);
	size_t count = COUNT_OF(start);

	memcpy(argv, start, sizeof start);
	if (job->stdout_file != NULL && saves_output_itself(auditor)) {
		argv[count++] = "--stdout";
		argv[count++] = job->stdout_file;
	}
	argv[count++] = "--";
	memcpy(argv + count, job->command.at, job->command.count * sizeof *argv);
	return argv;
}

/* Take stated as the exit code, unless one is known already or it is absent or null. */
static int
offer_exit_code(struct audit *audit, const struct json *stated, struct fault *fault)
{
	if (audit->has_exit_code || json_type(stated) == JSON_ABSENT ||
	    json_type(stated) == JSON_NULL)
		return 0;
	audit->has_exit_code = json_integer(stated, &audit->exit_code);
	return audit->has_exit_code ? 0 : fault_set(fault, "the auditor's exit_code is no integer");
}

static int
read_summary(const struct call *run, struct audit *audit, struct fault *fault)
{
	const struct json *id = json_get(run->answer, "audit_session_id");

	if (json_type(id) == JSON_STRING)
		json_unescape(&audit->session_id, id);
	const char *argument = buf_terminate(&audit->session_id);
	if (*argument == '\0')
		return fault_set(fault, "the auditor's summary has no audit_session_id");
	if (*argument == '-' || strlen(argument) != audit->session_id.len)
		return fault_set(fault, "the audit_session_id starts with a dash or holds a NUL");
	if (run->trailer.before != NULL && json_is(json_get(run->answer, "auditor"), "gate-audit"))
		return fault_set(fault, "--stdout cannot save the command's output through a "
		                        "wrapper of gate-audit; name gate-audit itself");
	return offer_exit_code(audit, json_get(run->answer, "exit_code"), fault);
}

static int
ask_to_run(const char *auditor, const struct job *job, struct audit *audit, int *exit_code,
           struct fault *fault)
{
	struct call run = {.child.no_input = job->no_input,
	                   .trailer.limit = SUMMARY_LIMIT,
	                   .show_output = job->stdout_file == NULL};
	struct sink saved;

	if (job->stdout_file != NULL && !saves_output_itself(auditor)) {
		if (sink_open(&saved, job->stdout_file, fault) < 0)
			return -1;
		run.trailer.before = &saved;
	}
	const char **argv = run_arguments(auditor, job);
	int status = make_call(&run, argv, fault);
	if (status == 0)
		status = read_summary(&run, audit, fault);
	if (run.trailer.before != NULL && sink_close(&saved, fault) < 0)
		status = -1;
	*exit_code = run.child.exit_code;
	trailer_free(&run.trailer);
	free(argv);
	return status;
}

static int
read_report(const struct call *report, struct audit *audit, struct fault *fault)
{
	const struct json *valid = json_get_in(report->answer, "verification", "valid");
	const struct json *process = json_get_in(report->answer, "summary", "process");
	int status = report->child.exit_code;

	if (status != EXIT_HOLDS && !(status == EXIT_BROKEN && json_type(valid) == JSON_FALSE))
		return fault_set(fault, "'%s report' exited with status %d", report->child.argv[0],
		                 status);
	audit->valid = json_type(valid) == JSON_TRUE;
	return offer_exit_code(audit, json_get(process, "exit_code"), fault);
}

static int
ask_for_report(const char *auditor, struct audit *audit, struct fault *fault)
{
	const char *argv[] = {auditor, "report", audit->session_id.at, "--format", "json", NULL};
	struct call report = {.child.no_input = true, .trailer.limit = JSON_MAX_BYTES};
	int status = make_call(&report, argv, fault);

	if (status == 0)
		status = read_report(&report, audit, fault);
	trailer_free(&report.trailer);
	return status;
}

int
outside_audit(const char *auditor, const struct job *job, struct audit *audit, struct fault *fault)
{
	int status = 0;

	if (ask_to_run(auditor, job, audit, &status, fault) < 0 ||
	    ask_for_report(auditor, audit, fault) < 0)
		return -1;
	if (!audit->has_exit_code)
		audit->exit_code = status;
	audit->has_exit_code = true;
	/* An auditor that fails before its summary leaves the last word to the command. */
	if (audit->exit_code == 0 && status != 0)
		return fault_set(fault, "'%s run' exited with status %d, yet claims a clean exit",
		                 auditor, status);
	return 0;
}
