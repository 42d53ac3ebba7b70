#include "report/stated.h"
#include "base/memory.h"
#include "base/text.h"

enum { LINE_MAX_DIGITS = 18 };

void
stated_begin(struct stated *stated, struct report_model *model, struct store *store,
             struct log *log)
{
	*stated = (struct stated){
	    .model = model, .store = store, .log = log, .sessions = TABLE_OF(struct digest, bytes)};
	stated->passing = store_array(store, REPORT_RESULTS, sizeof *stated->passing);
	model->results.at = store_array(store, REPORT_RESULTS, sizeof *model->results.at);
	model->failures.at = store_array(store, REPORT_FAILURES, sizeof *model->failures.at);
	model->checks.at = store_array(store, REPORT_CHECKS, sizeof *model->checks.at);
}

static uint64_t
count_of(const struct json *value)
{
	int64_t number;

	return json_integer(value, &number) && number > 0 ? (uint64_t)number : 0;
}

static bool
tells_of_breakage(struct span policy)
{
	static const char *const checks[] = {"gate.schema.", "gate.chain.", "gate.link.",
	                                     "gate.sign."};

	for (size_t i = 0; i < COUNT_OF(checks); i++)
		if (span_starts(policy, checks[i]))
			return true;
	return false;
}

/* Take back the "file:line: " that --collect puts before a message. */
static void
recover_place(struct report_finding *finding)
{
	struct span rest = finding->message;

	while (rest.len > 0) {
		span_cut_before(&rest, ":");
		struct report_place place = {{finding->message.at, finding->message.len - rest.len},
		                             0};

		span_take(&rest, ":");
		struct span digits = span_cut_among(&rest, ASCII_DIGITS);

		if (digits.len == 0 && span_starts(rest, " "))
			return;
		if (digits.len == 0 || digits.len > LINE_MAX_DIGITS || !span_take(&rest, ": "))
			continue;
		for (size_t i = 0; i < digits.len; i++)
			place.line = place.line * 10 + (uint64_t)(digits.at[i] - '0');
		finding->place = place;
		finding->message = rest;
		return;
	}
}

/* The finding lasts until the next is read. */
static struct report_finding
read_violation(struct stated *stated, const struct json *violation)
{
	const struct json *source = json_get(violation, "source");
	struct report_finding finding = {
	    .policy = value_label(json_get(violation, "policy"), &stated->policy),
	    .message = value_label(json_get(violation, "message"), &stated->message),
	    .place = {json_text(json_get(source, "file"), &stated->file),
	              count_of(json_get(source, "line"))},
	};

	if (finding.policy.len == 0)
		finding.policy = value_label(json_get(violation, "policy_id"), &stated->policy);
	if (finding.policy.len == 0)
		finding.policy = SPAN("unknown");
	stated->severity.len = 0;
	severity_normalize(&stated->severity,
	                   value_label(json_get(violation, "severity"), &stated->text));
	finding.severity = buf_view(&stated->severity);
	finding.rank = severity_rank(finding.severity);
	finding.broken = finding.rank == SEVERITY_CRITICAL && tells_of_breakage(finding.policy);
	if (finding.broken && source == NULL)
		recover_place(&finding);
	return finding;
}

void
stated_violation(struct stated *stated, const struct json *violation)
{
	log_add(stated->log, TOLD_ALONE, read_violation(stated, violation));
}

void
stated_policy_result(struct stated *stated, const struct json *document)
{
	json_each (violation, json_get(document, "policy_violations"))
		stated_violation(stated, violation);
}

static void
read_check_details(struct stated *stated, struct report_check *check, const struct json *row)
{
	const struct json *counts = json_get(row, "counts"), *findings = json_get(row, "findings");

	json_each (count, json_type(counts) == JSON_OBJECT ? counts : NULL)
		if (check->count_count < COUNT_OF(check->counts))
			check->counts[check->count_count++] = (struct report_count){
			    store_text(stated->store, json_key(count), REPORT_NAME_BYTES),
			    count_of(count)};
	check->findings.at =
	    store_array(stated->store, REPORT_CHECK_FINDINGS, sizeof *check->findings.at);
	json_each (finding, findings)
		if (check->findings.total++ < REPORT_CHECK_FINDINGS)
			check->findings.at[check->findings.count++] =
			    store_finding(stated->store, read_violation(stated, finding));
	if (count_of(json_get(row, "finding_count")) > check->findings.total)
		check->findings.total = count_of(json_get(row, "finding_count"));
}

/* Where the list is full, a row that fails takes the place of the last one that does not. */
static bool
make_room_for_check(struct report_model *model, bool fails)
{
	struct report_check *checks = model->checks.at;

	if (model->checks.count < REPORT_CHECKS)
		return true;
	for (size_t i = REPORT_CHECKS; fails && i-- > 0;) {
		if (span_is_nocase(checks[i].status, "FAIL"))
			continue;
		memmove(&checks[i], &checks[i + 1], (--model->checks.count - i) * sizeof *checks);
		return true;
	}
	return false;
}

void
stated_check(struct stated *stated, const struct json *row)
{
	struct report_model *model = stated->model;
	struct store *store = stated->store;
	bool fails = span_is_nocase(json_text(json_get(row, "status"), &stated->text), "FAIL");

	stated->failed_checks += fails;
	model->checks.total++;
	if (!make_room_for_check(model, fails))
		return;
	struct report_check *check = &model->checks.at[model->checks.count++];

	*check = (struct report_check){
	    .id = store_value(store, json_get(row, "check_id"), REPORT_NAME_BYTES),
	    .control = store_value(store, json_get(row, "control"), REPORT_NAME_BYTES),
	    .status = store_value(store, json_get(row, "status"), REPORT_NAME_BYTES),
	    .title = store_value(store, json_get(row, "title"), REPORT_MESSAGE_BYTES),
	    .note = store_value(store, json_get(row, "note"), REPORT_MESSAGE_BYTES),
	};
	read_check_details(stated, check, row);
}

static void
note_sessions(struct stated *stated, const struct json *session)
{
	struct digest head;

	for (struct span rest = json_text(session, &stated->text); rest.len > 0;
	     span_take(&rest, ","))
		if (digest_parse(&head, span_cut_before(&rest, ",")))
			table_add(&stated->sessions, &head, NULL);
}

static struct report_result
read_result(struct store *store, const struct json *result, const struct outcome *outcome)
{
	const struct json *execution = json_get(result, "execution");
	struct span failures = outcome->failures;
	struct span reason =
	    outcome->failure_count > 0 ? failure_unpack(&failures).message : SPAN("");

	return (struct report_result){
	    .node = store_value(store, json_get(result, "node"), REPORT_NAME_BYTES),
	    .tool = store_value(store, json_get(result, "agent_tool"), REPORT_NAME_BYTES),
	    .agent = store_value(store, json_get(result, "agent_id"), REPORT_NAME_BYTES),
	    .session =
	        store_value(store, json_get(execution, "audit_session_id"), REPORT_NAME_BYTES),
	    .exit_code = store_value(store, json_get(execution, "exit_code"), REPORT_NAME_BYTES),
	    .reason = store_text(store, reason, REPORT_MESSAGE_BYTES),
	    .passes = outcome->failure_count == 0,
	    .audit_valid = json_type(json_get(execution, "audit_valid")) == JSON_TRUE,
	    .violations = json_count(json_get(result, "policy_violations")),
	    .place = store_place(store, outcome->file, outcome->line),
	};
}

void
stated_result(struct stated *stated, const struct json *result, const struct outcome *outcome)
{
	struct report_model *model = stated->model;
	bool passes = outcome->failure_count == 0;
	struct report_result *list = passes ? stated->passing : model->results.at;
	size_t *count = passes ? &stated->passing_count : &model->results.count;

	model->results.total++;
	if (*count < REPORT_RESULTS)
		list[(*count)++] = read_result(stated->store, result, outcome);
	stated->verified |= json_is(json_get(result, "agent_tool"), "agent-gate-verify");
	note_sessions(stated, json_get_in(result, "execution", "audit_session_id"));
	json_each (violation, json_get(result, "policy_violations")) {
		if (json_type(violation) != JSON_OBJECT)
			continue;
		struct report_finding finding = read_violation(stated, violation);

		finding.node = outcome->node;
		log_add(stated->log, TOLD_IN_RESULT, finding);
	}
}

void
stated_failures(struct stated *stated, const struct outcome *outcome)
{
	struct report_model *model = stated->model;
	struct span rest = outcome->failures;

	model->failures.total += outcome->failure_count;
	for (uint64_t i = 0; i < outcome->failure_count && model->failures.count < REPORT_FAILURES;
	     i++) {
		struct failure failure = failure_unpack(&rest);
		struct report_finding finding = {
		    .policy = failure.policy,
		    .severity = failure.severity,
		    .message = failure.message,
		    .rank = severity_rank(failure.severity),
		    .place = {span_of(outcome->file != NULL ? outcome->file : ""), outcome->line},
		    .node = outcome->node,
		};

		model->failures.at[model->failures.count++] = store_finding(stated->store, finding);
	}
}

void
stated_finish(struct stated *stated)
{
	struct report_model *model = stated->model;

	for (size_t i = 0; i < stated->passing_count && model->results.count < REPORT_RESULTS; i++)
		model->results.at[model->results.count++] = stated->passing[i];
}

void
stated_free(struct stated *stated)
{
	table_free(&stated->sessions);
	buf_free(&stated->policy);
	buf_free(&stated->severity);
	buf_free(&stated->message);
	buf_free(&stated->file);
	buf_free(&stated->text);
}
