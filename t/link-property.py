"""Break honest evidence in one place at a time, and see a finding point at it.

usage: link-property.py link|verify SEED COUNT
link tries up to COUNT breaks on gate-chain link, in shuffled order. verify tries them on
agent-gate-verify, with no call that is refused or pending, so that only the break can fail it.
"""

import json
import random
import re
import subprocess
import sys

sys.dont_write_bytecode = True
from evidence import CALLS, Run, digest, lines

IDS = "decision_id policy_decision_id ledger_event_id approval_id hitl_approval_id".split()
HASHES = "request_hash tool_request_hash response_hash tool_response_hash payload_hash".split()
STATED = "run_id trace_id tenant_id environment agent_instance_id tool_name name".split()
BUNDLES = "policy_bundle_hash tool_schema_hash prompt_bundle_hash".split()
WORDS = {"allow": "deny", "deny": "allow", "invariant_halt": "allow", "tool_call": "tool_deny",
         "tool_deny": "tool_call", "tool.invoke": "memory.read", "memory.read": "tool.invoke", "test": "prod"}

mode, rng = sys.argv[1], random.Random(int(sys.argv[2]))
run = Run(rng.randrange(1000), CALLS if mode == "link" else "allow twin twin other-tool approved memory message".split())
honest = run.records
if mode == "link":
    rng.shuffle(honest)


def members(value, path=()):
    for key, item in value.items() if isinstance(value, dict) else enumerate(value):
        if isinstance(item, (dict, list)):
            yield from members(item, path + (key,))
        else:
            yield path + (key,), item


def is_linked(record, path, value):
    if "sender" in record:
        return path[0] in ("payload", "hashes")
    if record.get("action", {}).get("type") == "memory.read":
        return path[-1] in STATED  # no other record of a memory access states the rest
    if path[0] == "steps" and path[-1] in ("step_type", "ledger_event_id"):
        return "request_hash" in record["steps"][path[1]]
    if path == ("policy", "decision") and record["tool"]["name"] == "shop.refused":
        return False  # an approver's refusal may be told as either allow or deny
    if path in (("result", "decision"), ("policy", "decision"), ("action", "type"), ("governed_action", "action_type")):
        return value in WORDS
    return path[-1] in IDS + HASHES + STATED + BUNDLES + ["order", "step_index"]


def may_be_left_out(record, path):
    """What GATE makes optional and gate-chain(1) lists as not detected."""
    return (path[-1] in ("prompt_bundle_hash", "payload_hash") and path[0] != "hashes" and "outputs" not in record
            or path[0] == "steps" and (path[-1] == "tool_name" or record["steps"][path[1]]["step_type"] == "hitl_gate"))


def other(path, value):
    if isinstance(value, int):
        return value + 1
    if path[-1] in HASHES + BUNDLES:
        return digest(value)
    return WORDS.get(value) or (run.id() if len(value) == 36 else value + "x")


def edited(index, path, *value):
    records = json.loads(json.dumps(honest))
    holder = records[index]
    for key in path[:-1]:
        holder = holder[key]
    if value:
        holder[path[-1]] = value[0]
    else:
        del holder[path[-1]]
    return records


def links(record):
    return {value for path, value in members(record) if path[-1] in IDS + HASHES}


def breaks():
    """What was done, the evidence after it, and the lines of which a finding must name one."""
    for index, record in enumerate(honest):
        alike = {n + 1 for n, peer in enumerate(honest) if "context" in peer and peer.get("hashes", 0) == record.get("hashes")}
        for path, value in members(record):
            if not is_linked(record, path, value):
                continue
            # A memory decision needs nothing, so in another run it shows only as missing from its own.
            moved = path == ("run_id",) and record.get("action", {}).get("type") == "memory.read"
            left = {n + 1 for n, peer in enumerate(honest) if moved and links(peer) & links(record)}
            yield ("change", index, path), edited(index, path, other(path, value)), {index + 1} | alike | left
            if mode == "verify" and not may_be_left_out(record, path):
                yield ("remove", index, path), edited(index, path), {index + 1}
        # Nothing refers to a message, and only the ledger's hashes hold a memory event in place.
        if "sender" not in record and record.get("governed_action", {}).get("tool_name") != "notes":
            rest = honest[:index] + honest[index + 1:]
            yield ("remove", index), rest, {n + 1 for n, peer in enumerate(rest) if links(peer) & links(record)}
        if record.get("policy", {}).get("decision") != "hitl_pending":
            yield ("repeat", index), honest + [record], {len(honest) + 1} | alike


def check(records):
    """Whether they pass, and the lines that findings name."""
    with open("in", "w") as file:
        file.write(lines(records))
    if mode == "link":
        done = subprocess.run(["gate-chain", "link", "--collect", "in"], capture_output=True, text=True)
    else:
        done = subprocess.run(["agent-gate-verify", "--head", run.head, "in"], capture_output=True, text=True)
        verdict = subprocess.run(["agent-gate-decide", "-"], input=done.stdout, capture_output=True, text=True)
        assert verdict.returncode == done.returncode, verdict.stdout
    assert done.returncode in (0, 1), done.stderr
    return done.returncode == 0, {int(line) for line in re.findall(r"\bin:(\d+)", done.stdout)}


assert check(honest) == (True, set())
cases = list(breaks())
cases = rng.sample(cases, min(len(cases), int(sys.argv[3])))
missed = 0
for what, records, expected in cases:
    passed, named = check(records)
    if passed or not named & expected:
        missed += 1
        print(what, honest[what[1]].get("event_type"), "passed" if passed else f"names only {named}")
print(f"{len(cases)} breaks, {missed} missed")
sys.exit(missed > 0)
