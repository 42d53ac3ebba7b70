"""Evidence on which every check that files can decide passes: assess.py [EDIT], in Python, spoils it."""

import sys

from evidence import AGENT, Run, digest, lines

run = Run(1, "allow deny approved message memory other-tool".split())
SCOPE = {"schema_version": "v1", "tenant_id": "shop", "environment": "test"}
HASH, READ, EARLY, LATE = digest("any"), digest(4), "2026-03-01T09:00:00Z", "2026-03-01T11:00:00Z"


def of(kind):
    return [record for record in run.records if record.get("event_type") == "gate." + kind]


def add(kind, **members):
    run.records.append({**SCOPE, **({"event_type": "gate." + kind, "time": LATE} if kind else {}), **members})
    return run.records[-1]


def drop(*records):
    run.records = [record for record in run.records if not any(record is other for other in records)]


requests, decisions, trace = of("tool.request"), of("policy.decision"), run.records[-1]
(approval,), (message,) = [r for r in run.records if "approval_id" in r], of("agent.message")
decisions[0]["action"]["tool_category"] = "financial"
decisions[1]["result"]["reason_codes"] = ["SCHEMA_INVALID", "BUDGET_EXCEEDED"]
run.step("breaker_trigger", timestamp=LATE)
breaker = run.steps[-1]
quality = add("memory.quality_decision", trace_id="t", request_hash=READ, item_id="a", content_class="note",
              freshness_age_seconds=1, confidence_score=1, provenance_uri="file:a", provenance_hash_verified=True,
              quality_bundle_hash=HASH, outcome="pass", flags_set=[], ledger_event_id=run.id())
read = add(None, request_id=run.id(), request_type="read", request_hash=READ, agent_instance_id=AGENT)
answer = add(None, request_id=read["request_id"], request_hash=READ, status="ok",
             items=[{"item_id": "a", "tenant_id": "shop"}], quality_decision_id=quality["ledger_event_id"])
found = add("discovery.agent_discovered", candidate={
    "workload_identity": "cron", "detection_boundary": "network", "classification_confidence": 1,
    "candidate_hash": HASH, "classifier_bundle_hash": HASH})
outcome = add("discovery.agent_remediation_outcome", candidate_hash=HASH, outcome="terminated",
              owner_identity=None, time_to_remediation_seconds=0)
drift = add("assurance.drift_decision", baseline_hash=HASH, abom_hash=HASH, dimension="tools", statistical_test="ks",
            evaluation_window={"start": EARLY, "end": LATE}, test_statistic=1, p_value=0, threshold=0.05,
            decision="drift_detected", contributing_run_count=9, trace_id_sample=[], ledger_event_id=run.id())
action = add("assurance.response_action", trace_id="t", drift_decision_id=drift["ledger_event_id"], action="flag",
             action_metadata={}, ledger_event_id=run.id())
attack = add("assurance.adversarial_outcome", ledger_event_id=run.id())

exec("".join(sys.argv[1:]))
sys.stdout.write(lines(run.records))
