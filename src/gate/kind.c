#include "gate/kind.h"

enum { MAX_MARKS = 6, TELLING_MARKS = 2 };

/* Marks are members that the contract requires. The first two tell it from every other one. */
static const struct contract {
	const char *name, *contract, *event_type;
	const char *marks[MAX_MARKS + 1];
} contracts[GATE_KINDS] = {
    [GATE_NONE] = {.name = "record"},
    [GATE_UNKNOWN] = {.name = "GATE event of an unknown type"},
    [GATE_ADVERSARIAL] = {"adversarial outcome",
                          "adversarial_outcome",
                          "gate.assurance.adversarial_outcome",
                          {NULL}},
    [GATE_TOOL_REQUEST] = {"tool request",
                           "tool_envelope",
                           "gate.tool.request",
                           {"hashes", "inputs", "tool", "agent", "bundles", "context"}},
    [GATE_TOOL_RESPONSE] = {"tool response",
                            "tool_envelope",
                            "gate.tool.response",
                            {"outputs", "policy", "tool", "hashes", "evidence"}},
    [GATE_POLICY_DECISION] = {"policy decision",
                              "policy_decision_record",
                              "gate.policy.decision",
                              {"decision_id", "result", "subject", "action", "inputs", "bundles"}},
    [GATE_LEDGER_EVENT] = {"ledger event",
                           "audit_ledger_event",
                           "gate.ledger.event",
                           {"ledger_event_id", "references", "hash_chain", "signatures",
                            "immutability"}},
    [GATE_REPLAY_TRACE] = {"replay trace",
                           "replay_trace",
                           NULL,
                           {"steps", "trace_id", "run_id", "agent", "model", "bundles"}},
    [GATE_APPROVAL] = {"approval",
                       "hitl_decision_record",
                       NULL,
                       {"approval_id", "decision", "request", "context", "evidence"}},
    [GATE_AGENT_MESSAGE] = {"agent message",
                            "multi_agent_envelope",
                            "gate.agent.message",
                            {"sender", "hashes", "recipient", "protocol", "payload", "signature"}},
    [GATE_MEMORY_REQUEST] = {"memory request",
                             "memory_request",
                             NULL,
                             {"request_type", "request_hash", "request_id", "agent_instance_id",
                              "tenant_id", "environment"}},
    [GATE_MEMORY_RESPONSE] = {"memory response",
                              "memory_response",
                              NULL,
                              {"request_hash", "status", "request_id", "tenant_id", "environment"}},
    [GATE_MEMORY_ITEM] = {"memory item",
                          "memory_item",
                          NULL,
                          {"provenance_hash", "item_id", "content_class", "provenance_uri",
                           "created_at"}},
    [GATE_QUALITY_DECISION] = {"quality decision",
                               "quality_decision",
                               "gate.memory.quality_decision",
                               {"item_id", "outcome", "quality_bundle_hash",
                                "freshness_age_seconds", "flags_set"}},
    [GATE_OUTPUT_CLASSIFICATION] = {"output classification",
                                    "output_classification_event",
                                    "gate.output.classification",
                                    {"output_hash", "classification", "obligations",
                                     "bundle_hash"}},
    [GATE_AGENT_DISCOVERED] = {"discovered agent",
                               "agent_discovered",
                               "gate.discovery.agent_discovered",
                               {"candidate", "tenant_id"}},
    [GATE_REMEDIATION_OUTCOME] = {"remediation outcome",
                                  "agent_remediation_outcome",
                                  "gate.discovery.agent_remediation_outcome",
                                  {"candidate_hash", "outcome", "owner_identity",
                                   "time_to_remediation_seconds"}},
    [GATE_DRIFT_DECISION] = {"drift decision",
                             "drift_decision",
                             "gate.assurance.drift_decision",
                             {"baseline_hash", "decision", "dimension", "statistical_test",
                              "p_value"}},
    [GATE_RESPONSE_ACTION] = {"response action",
                              "response_action",
                              "gate.assurance.response_action",
                              {"drift_decision_id", "action", "action_metadata",
                               "ledger_event_id"}},
    [GATE_BASELINE] = {"behavioural baseline",
                       "behavioural_baseline",
                       NULL,
                       {"baseline_id", "baseline_hash", "corpus_descriptor",
                        "per_dimension_distributions"}},
    [GATE_ABOM] = {"agent bill of materials",
                   "abom",
                   NULL,
                   {"abom_id", "abom_hash", "agent_name", "model", "prompt_bundle_hash"}},
    [GATE_AGENT_STATE] = {"agent state",
                          "agent_state",
                          NULL,
                          {"agent_instance_id", "state", "owner_identity", "updated_at"}},
    [GATE_ENROLMENT_POLICY] = {"auto-enrolment policy",
                               "auto_enrolment_policy",
                               NULL,
                               {"default_confidence_threshold", "approved_workload_classes",
                                "require_asset_tags"}},
    [GATE_FEED_REGISTRY] = {"feed registry",
                            "approved_feed_registry",
                            NULL,
                            {"registry_hash", "entries", "registry_version", "last_updated_at"}},
    [GATE_BREAK_GLASS] = {"break-glass record",
                          "break_glass_record",
                          NULL,
                          {"invariant_halt_event_id", "approver_ids", "invariant_rule_id",
                           "exception_scope"}},
};

/* Every contract requires two of these, so a record with none needs no closer look. */
static bool
is_common_member(struct span key)
{
	switch (key.len) {
	case 9:
		return span_is(key, "tenant_id") || span_is(key, "abom_hash");
	case 12:
		return span_is(key, "gate_version");
	case 14:
		return span_is(key, "schema_version");
	case 18:
		return span_is(key, "require_asset_tags");
	default:
		return false;
	}
}

static enum gate_kind
kind_by_type(const struct json *event_type)
{
	struct buf scratch = {0};
	struct span type = json_text(event_type, &scratch);
	enum gate_kind found = GATE_NONE;

	if (type.len >= 5 && span_is_nocase((struct span){type.at, 5}, "gate."))
		found = GATE_UNKNOWN;
	for (enum gate_kind kind = GATE_FIRST_CONTRACT; found == GATE_UNKNOWN && kind < GATE_KINDS;
	     kind++) {
		const char *known = contracts[kind].event_type;

		if (known != NULL && strlen(known) == type.len &&
		    (span_is(type, known) || span_is_nocase(type, known)))
			found = kind;
	}
	buf_free(&scratch);
	return found;
}

/*
 * How well a record fits a contract, or 0 for not at all; a whole fit beats any other. It may lack
 * one of what identifies the contract or, where it states GATE's version, all but the telling
 * marks.
 */
static int
likeness(const struct json *record, bool versioned, enum gate_kind kind)
{
	const struct contract *contract = &contracts[kind];
	int present = 0,
	    lacking = (contract->event_type != NULL) + (!versioned && kind != GATE_BASELINE);
	bool told = versioned;

	for (int i = 0; contract->marks[i] != NULL; i++) {
		if (json_get(record, contract->marks[i]) != NULL) {
			present++;
			continue;
		}
		told &= i >= TELLING_MARKS;
		if (++lacking > 1 && !told)
			return 0;
	}
	if (lacking == 0)
		return MAX_MARKS + present;
	return told || lacking == 1 ? present : 0;
}

bool
gate_says_adversarial(const struct json *record)
{
	return json_is(json_get(record, "event_type"), contracts[GATE_ADVERSARIAL].event_type);
}

/* That type asks for few members, so it must not hide a record that fits any contract. */
static bool
is_adversarial(const struct json *record)
{
	bool alone = gate_says_adversarial(record);

	for (enum gate_kind kind = GATE_FIRST_CONTRACT; alone && kind < GATE_KINDS; kind++)
		alone = likeness(record, true, kind) == 0;
	return alone;
}

static enum gate_kind
kind_by_members(const struct json *record, enum gate_kind otherwise)
{
	bool versioned = json_is(json_get(record, "schema_version"), "v1");
	enum gate_kind found = otherwise;
	int best = 0;

	for (enum gate_kind kind = GATE_FIRST_CONTRACT; kind < GATE_KINDS; kind++) {
		int score = likeness(record, versioned, kind);

		if (score >= best) {
			found = score > best ? kind : otherwise;
			best = score;
		}
	}
	return found;
}

enum gate_kind
gate_kind_of(const struct json *record)
{
	enum gate_kind kind = GATE_NONE;
	bool likely = false;

	if (json_type(record) != JSON_OBJECT)
		return GATE_NONE;
	json_each (member, record) {
		if (span_is(json_key(member), "event_type")) {
			kind = kind_by_type(member);
			if (kind >= GATE_FIRST_CONTRACT)
				return kind;
		}
		likely |= is_common_member(json_key(member));
	}
	if (kind == GATE_UNKNOWN && is_adversarial(record))
		return GATE_ADVERSARIAL;
	return likely ? kind_by_members(record, kind) : kind;
}

const char *
gate_kind_name(enum gate_kind kind)
{
	return contracts[kind].name;
}

const char *
gate_kind_contract(enum gate_kind kind)
{
	return contracts[kind].contract;
}
