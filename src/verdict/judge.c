#include <inttypes.h>

#include "verdict/judge.h"
#include "json/write.h"

#define INVALID_EVIDENCE SPAN("agent-gate.invalid-evidence")

struct trial {
	const struct criteria *criteria;
	struct judge_scratch *scratch;
	struct buf *out;
	uint64_t failure_count;
};

void
judge_scratch_free(void *scratch)
{
	struct judge_scratch *buffers = scratch;

	buf_free(&buffers->policy);
	buf_free(&buffers->message);
	buf_free(&buffers->severity);
	buf_free(&buffers->text);
}

static bool
is_settled(const struct trial *trial)
{
	return trial->criteria->first_only && trial->failure_count > 0;
}

static void
add_failure(struct trial *trial, const struct failure *failure)
{
	if (is_settled(trial))
		return;
	failure_pack(trial->out, failure);
	trial->failure_count++;
}

static void
fail(struct trial *trial, struct span policy, struct span message)
{
	add_failure(trial, &(struct failure){policy, message, SPAN("")});
}

/* A name or a message as text, whatever its type. Empty where it says nothing. */
static struct span
label(const struct json *value, struct buf *scratch)
{
	if (json_type(value) == JSON_STRING)
		return json_text(value, scratch);
	scratch->len = 0;
	if (json_type(value) > JSON_FALSE)
		json_write_compact(scratch, value);
	return buf_view(scratch);
}

static void
fail_violation(struct trial *trial, const struct json *violation, struct span severity)
{
	struct judge_scratch *scratch = trial->scratch;
	struct failure failure = {
	    .policy = label(json_get(violation, "policy"), &scratch->policy),
	    .message = label(json_get(violation, "message"), &scratch->message),
	    .severity = severity,
	};

	if (failure.policy.len == 0)
		failure.policy = label(json_get(violation, "policy_id"), &scratch->policy);
	if (failure.policy.len == 0)
		failure.policy = SPAN("unknown");
	if (failure.message.len == 0)
		failure.message = span_is(severity, "CRITICAL") ? SPAN("critical policy violation")
		                                                : SPAN("policy violation");
	add_failure(trial, &failure);
}

static bool
severity_fails(struct span severity, enum severity_rank fail_on)
{
	if (fail_on == SEVERITY_UNLISTED)
		return span_is(severity, "CRITICAL");
	enum severity_rank rank = severity_rank(severity);
	return rank == SEVERITY_UNLISTED || rank >= fail_on;
}

static void
judge_violations(struct trial *trial, const struct json *violations)
{
	const struct span invalid = SPAN("invalid policy violation evidence");
	struct judge_scratch *scratch = trial->scratch;
	bool well_formed = true;

	if (json_type(violations) != JSON_ARRAY) {
		fail(trial, INVALID_EVIDENCE, invalid);
		return;
	}
	json_each (violation, violations) {
		const struct json *stated = json_get(violation, "severity");

		if (is_settled(trial))
			return;
		if (json_type(stated) != JSON_STRING) {
			if (well_formed)
				fail(trial, INVALID_EVIDENCE, invalid);
			well_formed = false;
			continue;
		}
		scratch->severity.len = 0;
		severity_normalize(&scratch->severity, json_text(stated, &scratch->text));
		struct span severity = buf_view(&scratch->severity);
		if (severity_fails(severity, trial->criteria->fail_on))
			fail_violation(trial, violation, severity);
	}
}

static void
judge_exit_code(struct trial *trial, const struct json *exit_code)
{
	struct buf *message = &trial->scratch->message;
	int64_t code;

	message->len = 0;
	if (!json_integer(exit_code, &code))
		buf_string(message, "no exit code recorded");
	else if (code != 0)
		buf_printf(message, "command exited with code %" PRId64, code);
	if (message->len > 0)
		fail(trial, SPAN("agent-gate.execution-failed"), buf_view(message));
}

bool
judge_is_result(const struct json *value)
{
	return json_is(json_get(value, "schema_version"), "agent.gate.result.v0");
}

static void
judge(struct trial *trial, const struct json *result)
{
	const struct json *execution = json_get(result, "execution");
	bool executed = json_type(execution) == JSON_OBJECT;

	if (!judge_is_result(result)) {
		fail(trial, SPAN("agent-gate.invalid-schema"), SPAN("invalid gate result schema"));
		return;
	}
	if (!executed)
		fail(trial, INVALID_EVIDENCE, SPAN("missing execution evidence"));
	else if (json_type(json_get(execution, "audit_valid")) != JSON_TRUE)
		fail(trial, SPAN("agent-gate.audit-invalid"), SPAN("audit evidence invalid"));
	judge_violations(trial, json_get(result, "policy_violations"));
	if (executed && trial->criteria->require_success)
		judge_exit_code(trial, json_get(execution, "exit_code"));
}

/* The note is the node, the failures, and last their count, which is known only then. */
uint64_t
judge_result(struct record *record, const struct criteria *criteria, struct judge_scratch *scratch)
{
	struct trial trial = {criteria, scratch, record->out, 0};

	buf_pack(record->out, label(json_get(record->value, "node"), &scratch->text));
	judge(&trial, record->value);
	buf_add(record->out, &trial.failure_count, sizeof trial.failure_count);
	return trial.failure_count;
}

struct outcome
judge_outcome(const struct note *note)
{
	struct outcome outcome = {.judged = true, .file = note->file, .line = note->line};
	struct span rest = note->bytes;

	outcome.node = span_unpack(&rest);
	outcome.failures = span_cut(&rest, rest.len - sizeof outcome.failure_count);
	memcpy(&outcome.failure_count, rest.at, rest.len);
	return outcome;
}
