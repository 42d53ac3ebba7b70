"""The shards of gate-chain link together say what one link does. usage: link-shards.py SEED COUNT"""

import copy
import json
import random
import re
import subprocess
import sys

sys.dont_write_bytecode = True
from evidence import CALLS, Run, lines

rng = random.Random(int(sys.argv[1]))


def places(value):
    for key, item in value.items() if isinstance(value, dict) else enumerate(value):
        if isinstance(item, (dict, list)):
            yield from places(item)
        else:
            yield value, key


def family(key):
    """Members that hold the same kind of value have the same last two words."""
    return str(key).split("_")[-2:]


def damage(records):
    """Lose or repeat a record, or give one member no value, a new one, or another record's."""
    record, how = rng.choice(records), rng.randrange(10)
    if how == 0:
        records.remove(record)
    elif how == 1:
        records.append({**copy.deepcopy(record), "run_id": rng.choice(records).get("run_id")})
    else:
        wanted = family(rng.choice("run_id decision_id event_id approval_id nonce request_hash trace_id name".split()))
        alike = [(holder, key) for holder, key in places(records) if family(key) == wanted]
        if alike:
            (holder, key), (source, name) = rng.choice(alike), rng.choice(alike)
            holder[key] = {2: None, 3: 7, 4: f"new-{rng.random()}"}.get(how, source[name])


def link(*options):
    """The status, the findings, and the counts of records and of calls."""
    done = subprocess.run(["gate-chain", "link", *options, "a", "b"], capture_output=True, text=True)
    assert done.returncode in (0, 1), done.stderr
    counts = [sum(map(int, re.findall(rf"(\d+) {what}", done.stderr))) for what in ("record", "tool call")]
    return done.returncode, done.stdout.splitlines(), *counts


policies = set()
for case in range(int(sys.argv[2])):
    runs = [Run(seed, rng.choices(CALLS, k=rng.randint(1, 8))) for seed in rng.sample(range(9999), rng.randint(1, 6))]
    records = json.loads(json.dumps([record for run in runs for record in run.records]))
    faults = rng.choice([0, 1, 1, 3, 30])
    for _ in range(min(faults, len(records) // 2)):
        damage(records)
    rng.shuffle(records)
    cut = rng.randrange(len(records))
    for name, part in ("a", records[:cut]), ("b", records[cut:]):
        with open(name, "w") as file:
            file.write(lines(part))
    options = rng.choice([[], [], ["--run", rng.choice(runs).scope["run_id"]],
                          ["--without", rng.choice(["trace", "response", "request"])]]) + ["--allow-empty"]
    count = rng.choice([1, 2, 3, 7])
    status, findings, checked, calls = link(*options)
    statuses, found, counted, called = zip(*(link(*options, f"--shard={i + 1}/{count}") for i in range(count)))
    together = sorted(sum(found, []))
    assert together == sorted(findings), (case, set(together) ^ set(findings))
    assert max(statuses) == status and (faults or status == 0), case
    assert sum(counted) == checked and (status or sum(called) == calls), case
    policies |= {json.loads(finding)["policy"] for finding in findings}
print(*sorted(policies), sep="\n")
