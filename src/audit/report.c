#include "audit/report.h"
#include "audit/store.h"
#include "base/memory.h"
#include "ledger/verify.h"
#include "json/write.h"

/* What the report's summary takes from the ledger's events. */
static const struct {
	const char *event, *member, *as;
} parts[] = {
    {"start", "time", "started"},  {"start", "command", "command"}, {"end", "time", "ended"},
    {"end", "process", "process"}, {"end", "output", "output"},
};

struct inspection {
	struct buf summary[COUNT_OF(parts)];
	struct buf problems;
};

static void
add_problem(struct inspection *inspection, const struct fault *problem)
{
	struct buf text = {0};

	fault_say(problem);
	fault_describe(&text, problem);
	buf_string(&inspection->problems, inspection->problems.len > 0 ? "," : "");
	json_write_string(&inspection->problems, buf_view(&text));
	buf_free(&text);
}

static void
add_finding(void *context, const struct finding *finding)
{
	struct fault problem = {.file = finding->file, .line = finding->line};

	fault_set(&problem, "%.*s", (int)finding->message.len, finding->message.at);
	add_problem(context, &problem);
}

static int
pick_parts(struct record *record)
{
	if (!json_is(json_get(record->value, "schema_version"), SESSION_SCHEMA))
		return 0;
	for (size_t i = 0; i < COUNT_OF(parts); i++) {
		const struct json *part = json_get(record->value, parts[i].member);
		bool wanted = json_is(json_get(record->value, "event"), parts[i].event);

		buf_pack(record->out, wanted && part != NULL ? json_spelling(part) : SPAN(""));
	}
	return 0;
}

static int
keep_parts(struct note *note)
{
	struct inspection *inspection = note->context;

	for (size_t i = 0; i < COUNT_OF(parts); i++) {
		struct span part = span_unpack(&note->bytes);

		if (inspection->summary[i].len == 0)
			buf_span(&inspection->summary[i], part);
	}
	return 0;
}

static bool
is_whole_session(const struct inspection *inspection, const struct ledger_summary *ledger)
{
	for (size_t i = 0; i < COUNT_OF(parts); i++)
		if (inspection->summary[i].len == 0)
			return false;
	return ledger->events == 2;
}

static int
inspect(struct inspection *inspection, char *path, const struct digest *head, struct fault *fault)
{
	struct findings findings = {.divert = add_finding, .context = inspection};
	const struct verify_options options = {.heads = {head, 1}};
	struct verifier *verifier = verifier_new(&options, &findings);
	const struct stream stream = {
	    .files = {&path, 1},
	    .shape = STREAM_RECORDS,
	    .jobs = 1,
	    .stages = {verifier_stage(verifier),
	               {.context = inspection, .each = pick_parts, .take = keep_parts}},
	};
	struct fault problem = {.file = path};
	int status = 0;

	if (stream_run(&stream, &problem) == 0) {
		struct ledger_summary ledger = verifier_finish(verifier);

		problem = (struct fault){.file = path, .cause = "not a session's start and end"};
		if (inspection->problems.len == 0 && !is_whole_session(inspection, &ledger))
			add_problem(inspection, &problem);
	} else if (problem.os_error == 0) {
		add_problem(inspection, &problem);
	} else {
		status = fault_set(fault, "cannot read the session: %s: %s", problem.cause, path);
	}
	findings_finish(&findings);
	verifier_free(verifier);
	return status;
}

/* A ledger that does not hold gets no summary: nothing in it can be relied on. */
static void
write_report(struct buf *json, const struct inspection *inspection, struct span id,
             struct span path)
{
	bool valid = inspection->problems.len == 0;

	buf_string(json, "{\"audit_session_id\":");
	json_write_string(json, id);
	buf_string(json, ",\"ledger\":");
	json_write_string(json, path);
	buf_string(json, ",\"summary\":{");
	for (size_t i = 0; valid && i < COUNT_OF(parts); i++) {
		buf_printf(json, "%s\"%s\":", i > 0 ? "," : "", parts[i].as);
		buf_span(json, buf_view(&inspection->summary[i]));
	}
	buf_string(json, "},\"verification\":{\"problems\":[");
	buf_span(json, buf_view(&inspection->problems));
	buf_printf(json, "],\"valid\":%s}}\n", valid ? "true" : "false");
}

int
report_session(struct buf *json, bool *valid, struct span id, struct fault *fault)
{
	struct inspection inspection = {0};
	struct buf path = {0};
	struct digest head;

	if (!digest_parse(&head, id))
		return fault_set(fault, "a session id is sha256: and 64 hex digits, not '%.*s'",
		                 (int)id.len, id.at);
	int status = store_path(&path, &head, fault);
	if (status == 0)
		status = inspect(&inspection, buf_terminate(&path), &head, fault);
	*valid = status == 0 && inspection.problems.len == 0;
	if (status == 0)
		write_report(json, &inspection, id, buf_view(&path));
	for (size_t i = 0; i < COUNT_OF(parts); i++)
		buf_free(&inspection.summary[i]);
	buf_free(&inspection.problems);
	buf_free(&path);
	return status;
}
