#include "link/layout.h"

/* clang-format off */
#define NAME(text) {text, sizeof(text) - 1}
#define TOP(a) {{NAME(a)}}
#define IN(a, b) {{NAME(a), NAME(b)}}
#define DEEP(a, b, c) {{NAME(a), NAME(b), NAME(c)}}

#define SCOPE \
	{FIELD_RUN, REQUIRED, TOP("run_id")}, \
	{FIELD_TRACE, OPTIONAL, TOP("trace_id")}, \
	{FIELD_TENANT, OPTIONAL, TOP("tenant_id")}, \
	{FIELD_ENVIRONMENT, OPTIONAL, TOP("environment")}

#define BUNDLES \
	{FIELD_POLICY_BUNDLE, REQUIRED, IN("bundles", "policy_bundle_hash")}, \
	{FIELD_TOOL_SCHEMA, OPTIONAL, IN("bundles", "tool_schema_hash")}, \
	{FIELD_PROMPT_BUNDLE, OPTIONAL, IN("bundles", "prompt_bundle_hash")}

#define ACTIONS \
	{"tool.invoke", .action = ON_TOOL}, \
	{"memory.read", .action = ON_MEMORY_READ}, \
	{"memory.write", .action = ON_MEMORY_WRITE}

#define RESULTS \
	{"allow", .outcome = WAS_ALLOWED}, \
	{"deny", .outcome = WAS_DENIED}, \
	{"invariant_halt", .outcome = WAS_HALTED}

static const struct meaning decided_actions[] = {ACTIONS, {0}};
static const struct meaning decided_results[] = {RESULTS, {0}};
static const struct meaning told_results[] = {RESULTS, {"hitl_pending", .outcome = IS_PENDING}, {0}};

static const struct meaning logged_actions[] = {
	ACTIONS,
	{"hitl.decision", .action = ON_APPROVAL},
	{"breaker.trigger", .action = ON_OTHER},
	{"agent.lifecycle", .action = ON_OTHER},
	{0},
};

static const struct meaning statuses[] = {
	{"success", .flags = CLAIM_SUCCEEDED},
	{"denied", .flags = CLAIM_REFUSED},
	{"error", .flags = 0},
	{"timeout", .flags = 0},
	{0},
};

static const struct meaning answers[] = {
	{"approve", .outcome = WAS_ALLOWED},
	{"modify", .outcome = WAS_ALLOWED},
	{"deny", .outcome = WAS_DENIED},
	{"request_more_info", .outcome = IS_PENDING},
	{0},
};

static const struct meaning step_types[] = {
	{"tool_call", .outcome = WAS_ALLOWED},
	{"tool_deny", .outcome = WAS_DENIED},
	{"invariant_halt", .outcome = WAS_HALTED},
	{"memory_read", .action = ON_MEMORY_READ},
	{"memory_write", .action = ON_MEMORY_WRITE},
	{"hitl_gate", .action = ON_APPROVAL},
	{"retrieve_context", .action = ON_OTHER},
	{"breaker_trigger", .action = ON_OTHER},
	{"final_output", .action = ON_OTHER},
	{0},
};

const struct layout layouts[CLAIM_KINDS] = {
	[CLAIM_REQUEST] = {"tool request", .fields = {
		SCOPE,
		BUNDLES,
		{FIELD_AGENT, OPTIONAL, IN("agent", "agent_instance_id")},
		{FIELD_TOOL, OPTIONAL, IN("tool", "name")},
		{FIELD_REQUEST_HASH, REQUIRED, IN("hashes", "request_hash")},
		{FIELD_APPROVAL, OPTIONAL, DEEP("context", "approval", "approval_id")},
	}},
	[CLAIM_DECISION] = {"policy decision", {
		{IN("action", "type"), REQUIRED, decided_actions},
		{IN("result", "decision"), REQUIRED, decided_results},
	}, {
		SCOPE,
		BUNDLES,
		{FIELD_DECISION, REQUIRED, TOP("decision_id")},
		{FIELD_AGENT, OPTIONAL, IN("subject", "agent_instance_id")},
		{FIELD_TOOL, OPTIONAL, IN("action", "tool_name")},
		{FIELD_REQUEST_HASH, FOR_TOOL_CALLS, IN("inputs", "request_hash")},
		{FIELD_INVARIANT_BUNDLE, OPTIONAL, IN("invariant_check", "invariant_bundle_hash")},
	}},
	[CLAIM_RESPONSE] = {"tool response", {
		{IN("policy", "decision"), REQUIRED, told_results},
		{IN("tool", "status"), REQUIRED, statuses},
	}, {
		SCOPE,
		{FIELD_DECISION, REQUIRED, IN("policy", "decision_id")},
		{FIELD_EVENT, REQUIRED, IN("evidence", "ledger_event_id")},
		{FIELD_RESPONSE_HASH, REQUIRED, IN("hashes", "response_hash")},
		{FIELD_TOOL, OPTIONAL, IN("tool", "name")},
		{FIELD_POLICY_BUNDLE, REQUIRED, IN("policy", "policy_bundle_hash")},
	}},
	[CLAIM_EVENT] = {"ledger event", {
		{IN("governed_action", "action_type"), OPTIONAL, logged_actions},
	}, {
		SCOPE,
		{FIELD_TRACE, OPTIONAL, IN("references", "trace_id")},
		{FIELD_EVENT, REQUIRED, TOP("ledger_event_id")},
		{FIELD_DECISION, FOR_TOOL_CALLS, IN("references", "policy_decision_id")},
		{FIELD_APPROVAL, OPTIONAL, IN("references", "hitl_approval_id")},
		{FIELD_REQUEST_HASH, FOR_TOOL_CALLS, IN("references", "tool_request_hash")},
		{FIELD_RESPONSE_HASH, OPTIONAL, IN("references", "tool_response_hash")},
		{FIELD_INVARIANT_BUNDLE, OPTIONAL, IN("references", "invariant_bundle_hash")},
		{FIELD_AGENT, OPTIONAL, IN("governed_action", "agent_instance_id")},
		{FIELD_TOOL, OPTIONAL, IN("governed_action", "tool_name")},
	}},
	[CLAIM_APPROVAL] = {"approval", {
		{IN("decision", "action"), REQUIRED, answers},
	}, {
		SCOPE,
		{FIELD_APPROVAL, REQUIRED, TOP("approval_id")},
		{FIELD_DECISION, REQUIRED, IN("context", "policy_decision_id")},
		{FIELD_EVENT, REQUIRED, IN("evidence", "ledger_event_id")},
		{FIELD_REQUEST_HASH, REQUIRED, IN("request", "request_hash")},
		{FIELD_TOOL, OPTIONAL, IN("request", "tool_name")},
	}},
	[CLAIM_TRACE] = {"replay trace", .fields = {
		SCOPE,
		BUNDLES,
		{FIELD_AGENT, OPTIONAL, IN("agent", "agent_instance_id")},
	}},
	[CLAIM_STEP] = {"trace step", {
		{TOP("step_type"), REQUIRED, step_types},
	}, {
		{FIELD_DECISION, FOR_TOOL_CALLS, TOP("policy_decision_id")},
		{FIELD_EVENT, FOR_TOOL_CALLS, TOP("ledger_event_id")},
		{FIELD_APPROVAL, OPTIONAL, TOP("hitl_approval_id")},
		{FIELD_REQUEST_HASH, FOR_TOOL_CALLS, TOP("request_hash")},
		{FIELD_RESPONSE_HASH, OPTIONAL, TOP("response_hash")},
		{FIELD_TOOL, OPTIONAL, TOP("tool_name")},
	}},
	[CLAIM_MESSAGE] = {"agent message", .fields = {
		{FIELD_RUN, REQUIRED, TOP("run_id")},
		{FIELD_AGENT, REQUIRED, IN("sender", "agent_instance_id")},
		{FIELD_PAIR, REQUIRED, IN("protocol", "nonce")},
	}},
};
/* clang-format on */
