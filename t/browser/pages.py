"""Write, into the current folder, the pages that report.js visits. The commands come from PATH."""

import json
import pathlib
import subprocess
import sys

sys.dont_write_bytecode = True
sys.path.insert(0, str(pathlib.Path(__file__).parent.parent))
import evidence

# Each is short enough to be shown whole. In a page's DOM, "evil" is what got out of its text.
ATTACKS = {
    "markup": ("</title></pre><evil>&amp;<!--",) * 2,
    "script": ("</script><script>alert(1)</script>",) * 2,
    "quotes": ("\" evil='' ' evil=\"\"", "evil='' ' evil="),
    "controls": ("\0\x1b[2J\r\x7f\x9b\u2028\u202e", "\\u001b[2J"),
}


def write(name, records):
    pathlib.Path(name).write_text(evidence.lines(records))
    return name


def run(output, *command, statuses=(0,)):
    done = subprocess.run(command, capture_output=True)
    assert done.returncode in statuses and done.stdout, (command, done.returncode, done.stderr)
    pathlib.Path(output).write_bytes(done.stdout)
    return output


def report(name, *arguments):
    run(name + ".html", "gate-report", *arguments, statuses=(0, 1))


def judged(name, records):
    """The records, their result and their assessment, as files."""
    file = write(name + ".jsonl", records)
    return [run(name + ".result", "agent-gate-verify", "--hashes-only", file, statuses=(0, 1)),
            run(name + ".checks", "gate-controls", "assess", "--tier", "bounded", "--hashes-only", file,
                statuses=(0, 1)), file]


def violation(severity, policy, message):
    return {"policy": policy, "severity": severity, "message": message, "source": {"file": "log", "line": 1}}


def result(*violations):
    return {"schema_version": "agent.gate.result.v0", "node": "ci", "agent_tool": "clerk", "agent_id": "clerk",
            "execution": {"exit_code": 0, "audit_session_id": "1", "audit_valid": True},
            "policy_violations": violations, "signature": None}


def taint(value, text, spared, key=None):
    """Add text to every string, but for those under the keys that are spared."""
    if isinstance(value, dict):
        return {name: taint(member, text, spared, name) for name, member in value.items()}
    if isinstance(value, (list, tuple)):
        return [taint(item, text, spared, key) for item in value]
    return value + text if isinstance(value, str) and key not in spared else value


def tainted_page(name, text, checks):
    """Every kind of input: once with the words that join and rank it kept, and once with only its kind."""
    kinds = {"schema_version", "event_type", "type", "step_type"}
    words = kinds | {"time", "decision", "status", "action", "action_type", "severity", "check_id", "control"}
    ids = {"run_id", "decision_id", "policy_decision_id", "ledger_event_id", "request_hash"}
    refusal = violation("CRITICAL", "policy:", "message:")
    honest = evidence.Run(2, ["allow", "deny", "approved", "memory", "message"]).records
    honest[0]["inputs"]["payload"] = {"note": "payload:", text: 1}
    inputs = [result(refusal), violation("HIGH", "lone:", "alone:"), *checks]
    files = [write(name + ".1", taint(inputs + honest, text, words | ids)),
             write(name + ".2", taint(inputs + evidence.Run(3, ["approved", "message"]).records, text, kinds)),
             write("file:" + text.replace("/", "").replace("\0", "")[:200], [refusal])]
    report(name, "--payloads", *files)


def main():
    calls = ["allow", "approved", "memory"]
    report("pass", *judged("pass", evidence.Run(1, calls).records))
    report("fail", write("fail.result", [result(
        violation("LOW", "fs.list", "listed a folder"), violation("MEDIUM", "fs.write", "wrote to /etc"),
        violation("CRITICAL", "fs.secrets", "read a private key"), violation("HIGH", "net", "opened a socket"))]))

    edited = evidence.Run(1, calls).records
    edited[0]["inputs"]["payload"] = {"order": 99}
    report("broken", *judged("broken", edited))

    checks = [json.loads(line) for line in open("broken.checks")]
    tainted_page("long", "W" * 2000, checks)
    for name, (text, shown) in ATTACKS.items():
        tainted_page("hostile-" + name, text, checks)
        whole = [field + text for field in ("policy:", "message:", "lone:", "alone:", "shop.allow")]
        shows = whole if name != "controls" else []
        pathlib.Path(f"hostile-{name}.shows").write_text(json.dumps([shown, "file:", "payload:", *shows]))


main()
