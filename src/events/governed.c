#include "events/governed.h"
#include "events/outcome.h"
#include "events/word.h"

/* clang-format off */
static const struct outcome_field
    decision_result = {"result", "decision", {
        {"allow", OUTCOME_FINE}, {"deny", OUTCOME_DENIED}, {"invariant_halt", OUTCOME_HALTED}}},
    response_decision = {"policy", "decision", {
        {"allow", OUTCOME_FINE}, {"deny", OUTCOME_DENIED}, {"invariant_halt", OUTCOME_HALTED},
        {"hitl_pending", OUTCOME_PENDING}}},
    response_status = {"tool", "status", {
        {"success", OUTCOME_FINE}, {"error", OUTCOME_FINE}, {"timeout", OUTCOME_FINE},
        {"denied", OUTCOME_DENIED}}},
    approval_action = {"decision", "action", {
        {"approve", OUTCOME_FINE}, {"modify", OUTCOME_FINE}, {"deny", OUTCOME_REFUSED},
        {"request_more_info", OUTCOME_PENDING}}},
    step_type = {NULL, "step_type", {
        {"tool_call", OUTCOME_FINE}, {"retrieve_context", OUTCOME_FINE},
        {"memory_read", OUTCOME_FINE}, {"memory_write", OUTCOME_FINE},
        {"final_output", OUTCOME_FINE}, {"hitl_gate", OUTCOME_GATED},
        {"tool_deny", OUTCOME_DENIED}, {"invariant_halt", OUTCOME_HALTED},
        {"breaker_trigger", OUTCOME_TRIPPED}}},
    memory_status = {NULL, "status", {
        {"ok", OUTCOME_FINE}, {"downgraded", OUTCOME_FINE}, {"error", OUTCOME_FINE},
        {"denied", OUTCOME_MEMORY_DENIED}}},
    quality_outcome = {NULL, "outcome", {
        {"pass", OUTCOME_FINE}, {"flag", OUTCOME_FINE}, {"downgrade", OUTCOME_FINE},
        {"deny", OUTCOME_QUALITY_DENIED}}},
    drift_action = {NULL, "action", {
        {"log_only", OUTCOME_FINE}, {"flag", OUTCOME_FINE}, {"review_ticket", OUTCOME_FINE},
        {"tier_reduction", OUTCOME_FINE}, {"emergency_stop", OUTCOME_STOPPED}}},
    ledger_action = {"governed_action", "action_type", {{"breaker.trigger", OUTCOME_TRIPPED}}};
/* clang-format on */

/* One record, or one step of a trace, as it is read. */
struct reading {
	struct record *record;
	struct draft *draft;
	const struct json *value;
	const char *name, *denied;
	struct report report;
};

/* A record that does not say how it ended may hide a refusal: that is reported here. */
static enum outcome
require(const struct reading *reading, const struct outcome_field *field)
{
	enum outcome outcome = outcome_read(reading->value, field, &reading->draft->word);

	if (outcome != OUTCOME_UNSTATED && outcome != OUTCOME_UNKNOWN)
		return outcome;
	outcome_report_unknown(reading->record, reading->name, field);
	return OUTCOME_UNKNOWN;
}

static bool
is_violation(enum outcome outcome)
{
	return outcome == OUTCOME_PENDING || outcome > OUTCOME_UNKNOWN;
}

static void
identify(struct reading *reading, const char *sort, const struct json *id)
{
	report_identify(&reading->report, reading->draft, sort, id);
}

static void
tell(struct reading *reading, enum outcome outcome, struct particulars particulars)
{
	outcome_report(reading->record, outcome, &reading->report, &particulars, reading->denied);
}

static void
settle(struct reading *reading, enum report_type type)
{
	reading->report.type = type;
	report_send(reading->record, &reading->report);
}

/* A waiting step need not name its decision. Then the next step on its tool is what settles it. */
static void
identify_by_tool(struct reading *reading, const struct json *tool)
{
	struct draft *draft = reading->draft;

	draft->policy.len = 0;
	buf_string(&draft->policy, "tool in trace ");
	buf_span(&draft->policy,
	         label_of(json_get(reading->record->value, "trace_id"), &draft->word));
	identify(reading, buf_terminate(&draft->policy), tool);
}

/* So that such a step is not listed beside a record that names the waiting call. */
static void
identify_if_pending(struct reading *reading, enum outcome outcome, const struct json *tool)
{
	if (outcome == OUTCOME_PENDING && reading->report.id_count > 0)
		identify_by_tool(reading, tool);
}

static void
read_decision(struct reading *reading)
{
	enum outcome outcome = require(reading, &decision_result);

	if (!is_violation(outcome))
		return;
	const struct json *id = json_get(reading->value, "decision_id");
	const struct json *tool = json_get_in(reading->value, "action", "tool_name");
	const struct json *reasons =
	    json_get_in(reading->value, "invariant_check", "failed_rule_ids");
	if (label_of(tool, &reading->draft->word).len == 0)
		tool = json_get_in(reading->value, "action", "type");
	if (json_first(reasons) == NULL)
		reasons = json_get_in(reading->value, "result", "reason_codes");
	identify(reading, "decision", id);
	tell(reading, outcome, (struct particulars){tool, reasons, id, "decision"});
}

static bool
needed_approval(const struct reading *reading)
{
	json_each (obligation, json_get_in(reading->value, "policy", "obligations"))
		if (json_is(obligation, "hitl_approval"))
			return true;
	return false;
}

static void
read_response(struct reading *reading)
{
	const struct json *id = json_get_in(reading->value, "policy", "decision_id");
	enum outcome outcome = require(reading, &response_decision);

	/* GATE has no status for a call that waits, so a pending one may well say "denied". */
	if (outcome == OUTCOME_FINE)
		outcome = require(reading, &response_status);
	if (outcome == OUTCOME_UNKNOWN)
		return;
	identify(reading, "decision", id);
	identify_if_pending(reading, outcome, json_get_in(reading->value, "tool", "name"));
	if (outcome == OUTCOME_FINE)
		settle(reading, needed_approval(reading) ? REPORT_APPROVED : REPORT_SETTLED);
	else
		tell(reading, outcome,
		     (struct particulars){json_get_in(reading->value, "tool", "name"),
		                          json_get_in(reading->value, "tool", "error_code"), id,
		                          "decision"});
}

static void
read_approval(struct reading *reading)
{
	const struct json *id = json_get_in(reading->value, "context", "policy_decision_id");
	enum outcome outcome = require(reading, &approval_action);

	if (outcome == OUTCOME_UNKNOWN)
		return;
	identify(reading, "decision", id);
	identify(reading, "approval", json_get(reading->value, "approval_id"));
	identify(reading, "approval event",
	         json_get_in(reading->value, "evidence", "ledger_event_id"));
	identify_if_pending(reading, outcome, json_get_in(reading->value, "request", "tool_name"));
	if (outcome == OUTCOME_FINE)
		settle(reading, REPORT_APPROVED);
	else
		tell(reading, outcome,
		     (struct particulars){json_get_in(reading->value, "request", "tool_name"),
		                          json_get_in(reading->value, "decision", "justification"),
		                          id, "decision"});
}

/* "approved" is gate-python's. The contract has only an id that is null if pending or denied. */
static enum outcome
gate_outcome(const struct reading *step)
{
	switch (json_type(json_get(step->value, "approved"))) {
	case JSON_TRUE:
		return OUTCOME_FINE;
	case JSON_ABSENT:
	case JSON_NULL:
		return label_of(json_get(step->value, "hitl_approval_id"), &step->draft->word).len >
		               0
		           ? OUTCOME_FINE
		           : OUTCOME_PENDING;
	default:
		return OUTCOME_REFUSED;
	}
}

/* Returns whether the step leaves an approval pending. */
static bool
read_step(struct reading *step, bool after_pending)
{
	enum outcome type = require(step, &step_type);
	enum outcome outcome = type == OUTCOME_GATED ? gate_outcome(step) : type;

	if (outcome == OUTCOME_UNKNOWN || (outcome == OUTCOME_FINE && !after_pending))
		return false;
	const struct json *id = json_get(step->value, "policy_decision_id");
	if (outcome != OUTCOME_TRIPPED)
		identify(step, "decision", id);
	if (outcome == OUTCOME_PENDING) {
		identify_by_tool(step, json_get(step->value, "tool_name"));
	} else if (after_pending) {
		struct reading sequel = *step;

		identify_by_tool(&sequel, json_get(step->value, "tool_name"));
		settle(&sequel, REPORT_SETTLED);
	}
	if (outcome == OUTCOME_REFUSED) {
		identify(step, "approval", json_get(step->value, "hitl_approval_id"));
		identify(step, "approval event", json_get(step->value, "ledger_event_id"));
	} else if (outcome == OUTCOME_TRIPPED) {
		identify(step, "breaker", json_get(step->value, "ledger_event_id"));
	}
	if (is_violation(outcome))
		tell(step, outcome,
		     (struct particulars){json_get(step->value, "tool_name"),
		                          json_get(step->value, "invariant_rule_id"), id,
		                          "decision"});
	return outcome == OUTCOME_PENDING;
}

static void
read_trace(struct reading *trace)
{
	bool pending = false, has_steps = false;

	json_each (steps, trace->value) {
		if (!is_named(steps, "steps") || steps->type != JSON_ARRAY)
			continue;
		has_steps = true;
		json_each (value, steps) {
			struct reading step = {trace->record, trace->draft, value, "trace step",
			                       .denied = trace->denied};

			pending |= read_step(&step, pending);
		}
	}
	if (!has_steps) {
		trace->draft->message.len = 0;
		buf_string(&trace->draft->message, "replay trace: steps is missing, or no array");
		report_broken(trace->record, POLICY_UNKNOWN_OUTCOME);
	}
}

static void
read_memory_response(struct reading *reading)
{
	enum outcome outcome = require(reading, &memory_status);
	const struct json *id = json_get(reading->value, "request_id");

	if (!is_violation(outcome))
		return;
	identify(reading, "memory request", id);
	identify(reading, "quality", json_get(reading->value, "quality_decision_id"));
	tell(reading, outcome,
	     (struct particulars){NULL, json_get_in(reading->value, "error", "code"), id,
	                          "request"});
}

/* For a record that its ledger event identifies. */
static void
tell_by_event(struct reading *reading, enum outcome outcome, const char *sort,
              const struct json *subject, const struct json *reasons)
{
	const struct json *id = json_get(reading->value, "ledger_event_id");

	if (!is_violation(outcome))
		return;
	identify(reading, sort, id);
	tell(reading, outcome, (struct particulars){subject, reasons, id, "ledger event"});
}

enum governed_role
governed_read(struct record *record, enum gate_kind kind, const char *denied)
{
	struct reading reading = {record, record->scratch, record->value, gate_kind_name(kind),
	                          .denied = denied};

	switch (kind) {
	case GATE_POLICY_DECISION:
		read_decision(&reading);
		break;
	case GATE_TOOL_RESPONSE:
		read_response(&reading);
		break;
	case GATE_APPROVAL:
		read_approval(&reading);
		break;
	case GATE_REPLAY_TRACE:
		read_trace(&reading);
		break;
	case GATE_MEMORY_RESPONSE:
		read_memory_response(&reading);
		break;
	case GATE_QUALITY_DECISION:
		tell_by_event(&reading, require(&reading, &quality_outcome), "quality",
		              json_get(reading.value, "item_id"),
		              json_get(reading.value, "flags_set"));
		break;
	case GATE_RESPONSE_ACTION:
		tell_by_event(&reading, require(&reading, &drift_action), "stop", NULL, NULL);
		break;
	case GATE_LEDGER_EVENT:
		if (outcome_read(record->value, &ledger_action, &reading.draft->word) !=
		    OUTCOME_TRIPPED)
			return GOVERNED_AWAITING;
		tell_by_event(&reading, OUTCOME_TRIPPED, "breaker",
		              json_get_in(reading.value, "governed_action", "tool_name"), NULL);
		break;
	case GATE_MEMORY_REQUEST:
		/* A response that echoes its whole request has every member of one. */
		if (outcome_read(record->value, &memory_status, &reading.draft->word) !=
		    OUTCOME_MEMORY_DENIED)
			return GOVERNED_AWAITING;
		read_memory_response(&reading);
		break;
	case GATE_TOOL_REQUEST:
		return GOVERNED_AWAITING;
	default:
		return GOVERNED_OTHER;
	}
	return GOVERNED_OUTCOME;
}
