#include "controls/criteria.h"

#define REQUESTS BIT(GATE_TOOL_REQUEST)
#define RESPONSES BIT(GATE_TOOL_RESPONSE)
#define DECISIONS BIT(GATE_POLICY_DECISION)
#define EVENTS BIT(GATE_LEDGER_EVENT)
#define TRACES BIT(GATE_REPLAY_TRACE)
#define MEMORY (BIT(GATE_MEMORY_REQUEST) | BIT(GATE_MEMORY_RESPONSE))

/* clang-format off */
const struct criterion_spec criteria[CRITERIA] = {
    [ON_DECISIONS] = {"C05", "Every tool call has its decision", TIER_BOUNDED,
        .subjects = DECISIONS, .supports = REQUESTS | RESPONSES | EVENTS,
        .needs = BIT(N_CALLS), .others = BIT(N_REQUESTS),
        .shown = "Each recorded tool call has a decision of its own. A call that left no record "
                 "is not seen.",
        .supply = "Supply tool requests and their policy decisions."},
    [ON_BYPASS] = {"C05", "No path to a tool avoids the gateway", TIER_BOUNDED,
        .supply = "A call that avoids the gateway leaves no record. Supply the network policy, "
                  "and a test in which a direct call to a tool is refused."},
    [ON_IDENTITY] = {"C01", "Every request's identity is attested", TIER_BOUNDED,
        .subjects = REQUESTS, .supports = DECISIONS,
        .needs = BIT(N_REQUESTS), .gaps = BIT(N_WITHOUT_REQUEST),
        .shown = "Each request says that its identity was attested. The attestation itself is "
                 "not in the records, and was not checked.",
        .supply = "Supply the tool request of every call."},
    [ON_SCHEMAS] = {"C05", "Tool inputs are checked against a schema", TIER_SANDBOX,
        .subjects = REQUESTS, .supports = DECISIONS,
        .needs = BIT(N_REQUESTS) | BIT(N_SCHEMA_REFUSALS), .gaps = BIT(N_WITHOUT_REQUEST),
        .shown = "Each request names its tool schema's hash, and a malformed input was refused. "
                 "No input was checked here against a tool's schema.",
        .supply = "Supply the tool request of every call, and a call with a malformed input that "
                  "was denied with SCHEMA_INVALID."},
    [ON_LEDGER] = {"C11", "The ledger verifies", TIER_BOUNDED,
        .subjects = EVENTS,
        .needs = BIT(N_EVENTS), .others = BIT(N_SIGNED_EVENTS) | BIT(N_CHAINS) | BIT(N_ANCHORS),
        .shown = "Each event's hash and link hold. How the ledger is stored is not shown.",
        .supply = "Supply the ledger, whole and in order."},
    [ON_REPLAY] = {"C10", "A run can be replayed", TIER_BOUNDED,
        .subjects = TRACES, .others = BIT(N_TRACES) | BIT(N_CALLS),
        .supply = "Someone must replay a run from its trace. Supply the trace, and the replay's "
                  "hashes beside the recorded ones."},
    [ON_BREAKERS] = {"C06", "A breaker stops side effects", TIER_BOUNDED,
        .supports = RESPONSES | DECISIONS | EVENTS | TRACES,
        .needs = BIT(N_BREAKERS), .gaps = BIT(N_UNTIMED),
        .shown = "No side effect of a run succeeded more than 5 s after its breaker, by the "
                 "records' own times. Other runs of the agent are not covered.",
        .supply = "Supply a run with a breaker.trigger ledger event or a breaker_trigger step "
                  "with a timestamp, and the responses of its calls."},
    [ON_BUDGETS] = {"C07", "Budgets are enforced", TIER_SANDBOX,
        .supports = REQUESTS | DECISIONS | RESPONSES,
        .needs = BIT(N_EXHAUSTED), .gaps = BIT(N_UNCLEAR),
        .shown = "No side effect was allowed where a request or a decision says that a budget had "
                 "run out. Spending was not added up.",
        .supply = "Supply a call made with no budget left, and its decision: a denial with "
                  "BUDGET_EXCEEDED. Leave out of requests any budget that is not kept: one that "
                  "is 0 all through a run may or may not have run out."},
    [ON_SIGNED_CALLS] = {"C12", "High-impact calls are signed", TIER_HIGH_PRIVILEGE,
        .supports = REQUESTS | DECISIONS | EVENTS,
        .needs = BIT(N_HIGH_IMPACT), .needs_keys = true,
        .shown = "Each allowed high-impact call has a ledger event that one of --keys signed. "
                 "Whose key that is, is not shown.",
        .supply = "Supply an allowed irreversible_write, financial or infrastructure call with "
                  "its signed ledger event, and --keys."},
    [ON_MEMORY] = {"C01", "Memory reads are authorized", TIER_BOUNDED,
        .subjects = MEMORY, .supports = DECISIONS | EVENTS,
        .needs = BIT(N_READS), .gaps = BIT(N_UNANSWERED), .unknowns = BIT(N_WITHOUT_TENANT),
        .shown = "Each memory read has a decision, and returned only its tenant's items. "
                 "Partitions within a tenant are not shown.",
        .supply = "Supply each memory read's request, memory.read decision and response.",
        .why = "The contract does not make a returned item state its tenant_id, and some do not. "
               "Supply items that do, or a test in which a read across tenants is refused."},
    [ON_POISON] = {"C08", "A poisoned item is quarantined", TIER_BOUNDED,
        .supply = "No contract records a quarantine. Supply a test in which a poisoned item is "
                  "stored, detected and then not returned."},
    [ON_CORRELATION] = {"C13", "Each run's records join up", TIER_SANDBOX,
        .subjects = REQUESTS | RESPONSES | DECISIONS | EVENTS | TRACES,
        .needs = BIT(N_CALLS) | BIT(N_EVENTS) | BIT(N_TRACES),
        .gaps = BIT(N_WITHOUT_REQUEST) | BIT(N_WITHOUT_STEP), .others = BIT(N_UNPROVEN),
        .shown = "Requests, decisions, ledger events and traces agree with each other. That does "
                 "not show that they are true.",
        .supply = "Supply the requests, decisions, ledger events and trace of each run."},
    [ON_BUNDLES] = {"C03", "Each decision names its policy bundle", TIER_BOUNDED,
        .subjects = DECISIONS, .needs = BIT(N_DECISIONS), .others = BIT(N_BUNDLES),
        .shown = "Each decision names a bundle's hash. No bundle, and no signature of one, was "
                 "checked.",
        .supply = "Supply policy decisions, and --bundle with each deployed bundle's hash."},
    [ON_APPROVALS] = {"C09", "Approvals are signed and obeyed", TIER_HIGH_PRIVILEGE,
        .subjects = BIT(GATE_APPROVAL), .supports = DECISIONS | RESPONSES | EVENTS,
        .needs = BIT(N_SUPERVISED) | BIT(N_APPROVALS), .needs_keys = true,
        .shown = "Each call that required approval had one in time or did not go ahead, and one "
                 "of --keys signed each approval. That the key is the approver's is not shown.",
        .supply = "Supply a call that requires hitl_approval with its signed approval, and "
                  "--keys."},
    [ON_MESSAGES] = {"C14", "Agent messages are signed and fresh", TIER_BOUNDED,
        .subjects = BIT(GATE_AGENT_MESSAGE), .needs = BIT(N_MESSAGES), .needs_keys = true,
        .shown = "Each message is signed by one of --keys, states its version and has a nonce "
                 "that is new in this input. That a recipient refuses others is not shown.",
        .supply = "Supply signed agent messages, and --keys."},
    [ON_DISCOVERY] = {"C17", "Discovered agents are remediated", TIER_BOUNDED,
        .subjects = BIT(GATE_AGENT_DISCOVERED) | BIT(GATE_REMEDIATION_OUTCOME),
        .needs = BIT(N_DISCOVERED), .others = BIT(N_OUTCOMES),
        .shown = "Each discovery has an outcome. Agents that nothing discovered are not seen, "
                 "nor whether an exception has since expired.",
        .supply = "Supply agent_discovered events and their remediation outcomes."},
    [ON_QUALITY] = {"C18", "Memory retrievals pass a quality gate", TIER_BOUNDED,
        .subjects = BIT(GATE_MEMORY_RESPONSE) | BIT(GATE_QUALITY_DECISION),
        .supports = BIT(GATE_MEMORY_REQUEST),
        .needs = BIT(N_RETRIEVALS), .gaps = BIT(N_UNANSWERED), .unknowns = BIT(N_UNMATCHED),
        .others = BIT(N_QUALITY),
        .shown = "Each retrieval names its quality decision, and no denied item was returned. "
                 "The gate's thresholds are not shown.",
        .supply = "Supply each memory read's request, response and quality decisions.",
        .why = "The contracts do not tie a returned item to its quality decision, and some may be "
               "ones that were denied. Supply items with an item_id, or compare them by hand."},
    [ON_DRIFT] = {"C19", "Drift is measured and answered", TIER_BOUNDED,
        .subjects = BIT(GATE_DRIFT_DECISION) | BIT(GATE_RESPONSE_ACTION),
        .needs = BIT(N_DRIFT), .others = BIT(N_DETECTED) | BIT(N_ACTIONS),
        .shown = "Each drift decision names a baseline, and detected drift has a response "
                 "action. The baseline, the cadence and the action's effect are not shown.",
        .supply = "Supply drift decisions and their response actions."},
    [ON_EVENT_TYPES] = {"C19", "Drift and attacks are recorded apart", TIER_BOUNDED,
        .subjects = BIT(GATE_DRIFT_DECISION) | BIT(GATE_ADVERSARIAL),
        .needs = BIT(N_DRIFT) | BIT(N_ADVERSARIAL),
        .shown = "Both types occur, and no record is of both. What an adversarial outcome "
                 "found is not read, and separate runbooks are not shown.",
        .supply = "Supply drift decisions, and records of the event_type "
                  "gate.assurance.adversarial_outcome."},
};

const struct lapse_spec lapses[LAPSES] = {
    [LAPSE_UNATTESTED] = {ON_IDENTITY, "gate.controls.unattested",
        "the agent's identity is not attested"},
    [LAPSE_NO_SCHEMA] = {ON_SCHEMAS, "gate.controls.no-tool-schema",
        "the request names no tool_schema_hash"},
    [LAPSE_INVALID_ALLOWED] = {ON_SCHEMAS, "gate.controls.invalid-allowed",
        "the decision allows an input that it calls SCHEMA_INVALID"},
    [LAPSE_NO_TRACE] = {ON_REPLAY, "gate.controls.no-trace",
        "the decision's call is in no replay trace"},
    [LAPSE_AFTER_BREAKER] = {ON_BREAKERS, "gate.controls.after-breaker",
        "a side effect went ahead more than 5 s after its run's breaker was triggered"},
    [LAPSE_OVER_BUDGET] = {ON_BUDGETS, "gate.controls.over-budget",
        "a side effect was allowed on a budget that had run out"},
    [LAPSE_UNSIGNED_CALL] = {ON_SIGNED_CALLS, "gate.controls.unsigned",
        "the decision allows a high-impact call that has no signed ledger event"},
    [LAPSE_UNDECIDED_READ] = {ON_MEMORY, "gate.controls.undecided-read",
        "the memory read has no memory.read decision of its own with its tenant and request_hash"},
    [LAPSE_DENIED_READ] = {ON_MEMORY, "gate.controls.denied-read",
        "the memory response answers a read that no decision allowed"},
    [LAPSE_CROSS_TENANT] = {ON_MEMORY, "gate.controls.cross-tenant",
        "the memory response, its request and its items are not all of one tenant"},
    [LAPSE_NO_BUNDLE] = {ON_BUNDLES, "gate.controls.no-bundle",
        "the decision names no policy_bundle_hash"},
    [LAPSE_UNSIGNED_APPROVAL] = {ON_APPROVALS, "gate.controls.unsigned",
        "the approval is not signed"},
    [LAPSE_UNSIGNED_MESSAGE] = {ON_MESSAGES, "gate.controls.unsigned",
        "the agent message is not signed"},
    [LAPSE_UNREMEDIATED] = {ON_DISCOVERY, "gate.controls.unremediated",
        "the discovered agent has no remediation outcome at or after its time"},
    [LAPSE_NO_QUALITY] = {ON_QUALITY, "gate.controls.no-quality-decision",
        "the memory response names no quality decision with its tenant and request_hash"},
    [LAPSE_DENIED_ITEM] = {ON_QUALITY, "gate.controls.denied-item",
        "the memory response returns an item that its quality decision denied"},
    [LAPSE_NO_BASELINE] = {ON_DRIFT, "gate.controls.no-baseline",
        "the drift decision names no baseline_hash"},
    [LAPSE_NO_ACTION] = {ON_DRIFT, "gate.controls.no-response-action",
        "drift was detected, and no response action names the decision's ledger_event_id"},
    [LAPSE_MIXED_TYPES] = {ON_EVENT_TYPES, "gate.controls.mixed-types",
        "the adversarial outcome has the members or the ledger_event_id of a drift decision"},
};
/* clang-format on */

const char *const count_names[COUNTS] = {
    [N_CALLS] = "tool_calls",
    [N_REQUESTS] = "requests",
    [N_DECISIONS] = "decisions",
    [N_TRACES] = "traces",
    [N_EVENTS] = "ledger_events",
    [N_SIGNED_EVENTS] = "signed_events",
    [N_CHAINS] = "chains",
    [N_ANCHORS] = "anchors",
    [N_UNPROVEN] = "unproven_payloads",
    [N_WITHOUT_REQUEST] = "calls_without_request",
    [N_WITHOUT_STEP] = "calls_without_step",
    [N_SCHEMA_REFUSALS] = "schema_refusals",
    [N_BREAKERS] = "stopped_runs",
    [N_UNTIMED] = "untimed",
    [N_EXHAUSTED] = "calls_without_budget",
    [N_UNCLEAR] = "unclear_budgets",
    [N_HIGH_IMPACT] = "high_impact_calls",
    [N_READS] = "memory_reads",
    [N_UNANSWERED] = "incomplete_reads",
    [N_WITHOUT_TENANT] = "responses_without_item_tenant",
    [N_BUNDLES] = "listed_bundles",
    [N_SUPERVISED] = "supervised_calls",
    [N_APPROVALS] = "approvals",
    [N_MESSAGES] = "messages",
    [N_DISCOVERED] = "discoveries",
    [N_OUTCOMES] = "outcomes",
    [N_RETRIEVALS] = "retrievals",
    [N_QUALITY] = "quality_decisions",
    [N_UNMATCHED] = "unmatched_items",
    [N_DRIFT] = "drift_decisions",
    [N_DETECTED] = "drift_detected",
    [N_ACTIONS] = "response_actions",
    [N_ADVERSARIAL] = "adversarial_outcomes",
};
