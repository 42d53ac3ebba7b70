"""Honest GATE evidence with every kind of call. As a program, it writes a run: evidence.py [SEED [CALL...]]."""

import hashlib
import json
import random
import sys
import uuid

AGENT = "spiffe://example.org/clerk#1"
CALLS = "allow twin twin other-tool deny halt approved waited refused pending memory message".split()


def digest(value):
    text = json.dumps(value, sort_keys=True, separators=(",", ":"), ensure_ascii=False)
    return "sha256:" + hashlib.sha256(text.encode()).hexdigest()


BUNDLES = {name: digest(name) for name in ("policy_bundle_hash", "tool_schema_hash", "prompt_bundle_hash")}


class Run:
    def __init__(self, seed, calls=CALLS):
        self.rng, self.clock, self.head = random.Random(seed), 0, "GENESIS"
        self.records, self.steps = [], []
        self.scope = {"schema_version": "v1", "run_id": self.id(), "trace_id": f"trace-{seed}",
                      "tenant_id": "shop", "environment": "test"}
        self.agent = {"agent_instance_id": AGENT, "agent_name": "clerk", "agent_version": "1.0.0"}
        for number, kind in enumerate(calls):
            {"memory": self.memory, "message": self.message}.get(kind, self.call)(kind, number)
        self.records.append({**self.scope, "agent": self.agent, "bundles": BUNDLES, "steps": self.steps,
                             "model": {"model_id": "small", "model_version": "1"}})

    def id(self):
        return str(uuid.UUID(int=self.rng.getrandbits(128), version=4))

    def add(self, event_type, **members):
        self.clock += 1
        time = f"2026-03-01T10:{self.clock // 60:02}:{self.clock % 60:02}Z"
        typed = {"event_type": "gate." + event_type} if event_type else {}
        self.records.append({**self.scope, **typed, "time": time, **members})
        return self.records[-1]

    def step(self, step_type, **members):
        self.steps.append({"step_index": len(self.steps) + 1, "step_type": step_type, **members})

    def log(self, event_id, action, tool, **references):
        event = self.add("ledger.event", ledger_event_id=event_id, references=references,
                         governed_action={"action_type": action, "tool_name": tool, "agent_instance_id": AGENT},
                         immutability={"sink_uri": "file:ledger", "retention_class": "sandbox_hot_30d"},
                         hash_chain={"prev_event_hash": self.head})
        self.head = event["hash_chain"]["event_hash"] = digest(event)
        event["signatures"] = {"signing_key_id": "", "algorithm": "ES256", "signature": ""}

    def decide(self, action, tool, request_hash, result, obligations=()):
        return self.add("policy.decision", decision_id=self.id(), bundles=BUNDLES,
                        subject={"agent_instance_id": AGENT, "subject_id": "spiffe://example.org/clerk", "attested": True},
                        action={"type": action, "tool_name": tool, "tool_category": "reversible_write"},
                        inputs={"request_hash": request_hash},
                        result={"decision": result, "reason_codes": ["UNKNOWN"],
                                "obligations": [{"type": kind, "required": True} for kind in obligations]})["decision_id"]

    def respond(self, tool, decision, result, status, **references):
        event, answer = self.id(), digest([status, self.clock])
        self.add("tool.response", tool={"name": tool, "status": status}, outputs={"payload_hash": answer},
                 hashes={"response_hash": answer}, evidence={"ledger_event_id": event},
                 policy={"decision_id": decision, "decision": result, "policy_bundle_hash": BUNDLES["policy_bundle_hash"]})
        self.log(event, "tool.invoke", tool, policy_decision_id=decision, tool_response_hash=answer, **references)
        return event, answer

    def approve(self, tool, decision, request_hash, action):
        approval, event = self.id(), self.id()
        self.add(None, approval_id=approval, request={"tool_name": tool, "request_hash": request_hash},
                 context={"orm_risk_score": 0.5, "policy_decision_id": decision},
                 decision={"approver_id": "role:manager", "action": action, "justification": "checked the order",
                           "expires_at": "2026-03-01T12:00:00Z"},
                 evidence={"signature": "", "ledger_event_id": event})
        self.log(event, "hitl.decision", tool, policy_decision_id=decision, tool_request_hash=request_hash,
                 hitl_approval_id=approval)
        self.step("hitl_gate", hitl_approval_id=approval, ledger_event_id=event)
        return approval

    def call(self, kind, number):
        tool, payload = "shop." + kind, {"order": 0 if kind in ("twin", "other-tool") else number + 1}
        asked = digest(payload)
        self.add("tool.request", bundles=BUNDLES, hashes={"request_hash": asked}, context={},
                 agent={**self.agent, "identity": {"subject": "spiffe://example.org/clerk", "attested": True}},
                 tool={"name": tool, "category": "reversible_write", "risk_tier": "low"},
                 inputs={"content_type": "application/json", "payload": payload, "payload_hash": asked})
        result = {"deny": "deny", "halt": "invariant_halt"}.get(kind, "allow")
        supervised = kind in ("approved", "waited", "refused", "pending")
        decision = self.decide("tool.invoke", tool, asked, result, ["hitl_approval"] * supervised)
        references = {"tool_request_hash": asked}
        if kind in ("waited", "pending"):
            event, _ = self.respond(tool, decision, "hitl_pending", "denied", **references)
        if kind == "pending":
            self.step("hitl_gate", ledger_event_id=event)
            return
        if supervised:
            references["hitl_approval_id"] = self.approve(tool, decision, asked, "deny" if kind == "refused" else "approve")
        step_type = {"deny": "tool_deny", "refused": "tool_deny", "halt": "invariant_halt"}.get(kind, "tool_call")
        event, answer = self.respond(tool, decision, result, "success" if step_type == "tool_call" else "denied", **references)
        self.step(step_type, tool_name=tool, request_hash=asked, policy_decision_id=decision, ledger_event_id=event,
                  **({"response_hash": answer} if step_type == "tool_call" else {}))

    def memory(self, _kind, number):
        event, decision = self.id(), self.decide("memory.read", "notes", digest(number), "allow")
        self.log(event, "memory.read", "notes", policy_decision_id=decision)
        self.step("memory_read", ledger_event_id=event)

    def message(self, _kind, _number):
        payload = {"type": "status_update", "task_id": self.id()}
        self.add("agent.message", payload=payload, hashes={"payload_hash": digest(payload)},
                 protocol={"version": "1.0", "nonce": self.id(), "expires_at": "2026-03-01T12:00:00Z"},
                 sender={"agent_instance_id": AGENT, "subject_id": "spiffe://example.org/clerk"},
                 recipient={"subject_id": "spiffe://example.org/packer"}, signature={"key_id": "", "sig": ""})


def lines(records):
    return "".join(json.dumps(record, separators=(",", ":")) + "\n" for record in records)


if __name__ == "__main__":
    sys.stdout.write(lines(Run(int(sys.argv[1]) if sys.argv[1:] else 1, sys.argv[2:] or CALLS).records))
