"""stitch-property.py SEED ROUNDS: cut ledgers at random lines; stitch must agree with verify.

stitch cannot know the pieces' order, so where it holds and verify does not, verify must hold on
the same pieces in another order. Needs a key k.key, with its public half in keys/.
"""
import collections
import hashlib
import itertools
import json
import random
import subprocess
import sys

rng = random.Random(int(sys.argv[1]))
serial = itertools.count()


def run(arguments, lines, program="gate-chain"):
    done = subprocess.run([program, *arguments], input="".join(line + "\n" for line in lines),
                          capture_output=True, text=True)
    assert done.returncode in (0, 1), (arguments, done.stderr)
    return done.returncode, done.stdout.splitlines()


def event(prev, number, scope):
    body = {"run_id": scope, "n": next(serial), "hash_chain": {"prev_event_hash": prev}}
    if number is not None:
        body["sequence_number"] = number
    text = json.dumps(body, sort_keys=True, separators=(",", ":"))
    body["hash_chain"]["event_hash"] = "sha256:" + hashlib.sha256(text.encode()).hexdigest()
    return body


def hash_of(body):
    return body["hash_chain"]["event_hash"]


def after(body, scope, step=1):
    number = body.get("sequence_number")
    return event(hash_of(body), None if number is None else number + step, scope)


def make_events(fault):
    """Interleaved chains that wander among a few runs, and their last events."""
    events, ends = [], []
    for _ in range(rng.randint(3, 14)):
        free = [s for s in "abc" if fault == "restart" or all(e["run_id"] != s for e in ends)]
        if not ends or (free and rng.random() < 0.25):
            ends.append(event("GENESIS", rng.choice([1, 1, None]), rng.choice(free)))
            events.append(ends[-1])
            continue
        i = rng.randrange(len(ends))
        scope = rng.choice("abcd") if rng.random() < 0.4 else ends[i]["run_id"]
        ends[i] = after(ends[i], scope, 2 if fault == "skip" and rng.random() < 0.2 else 1)
        events.append(ends[i])
    if fault == "fork":
        at = rng.randrange(len(events))
        ends.append(after(events[at], "d"))
        events.insert(rng.randint(at + 1, len(events)), ends[-1])
    return events, ends


def tamper(lines, fault):
    i, j = rng.randrange(len(lines)), rng.randrange(len(lines))
    if fault == "edit":
        lines[i] = lines[i].replace('"n":', '"m":')
    elif fault == "drop":
        del lines[i]
    elif fault == "repeat":
        lines[j:j] = lines[i:i + rng.randint(1, 3)]
    elif fault == "swap":
        lines[i], lines[j] = lines[j], lines[i]
    elif fault == "tear":
        lines[i] = lines[i][:30]


def one_round():
    fault = rng.choice([None] * 4 + ["restart"] * 4 + "skip fork edit drop repeat swap tear".split())
    events, ends = make_events(fault)
    reading, roots = [], []
    if rng.random() < 0.3:
        roots = [f"--from={hash_of(e)}" for e in events[:2]]
        events = events[rng.randint(0, 2):]
    lines = [json.dumps(e) for e in events]
    if rng.random() < 0.3:
        lines = run(["sign", "--key=k.key", "--key-id=k"], [
            json.dumps({**e, "signatures": {}}) for e in events], "gate-sign")[1]
        reading.append(rng.choice(["--keys=keys", "--hashes-only"]))
    tamper(lines, fault)
    if rng.random() < 0.3:
        reading.append("--mixed")
        for _ in range(4):
            lines.insert(rng.randint(0, len(lines)), json.dumps(
                {"schema_version": "v1", "event_type": "gate.policy.decision", "id": next(serial)}))

    cuts = sorted(rng.randint(0, len(lines)) for _ in range(rng.randint(0, 3)))
    pieces = [lines[a:b] for a, b in zip([0] + cuts, cuts + [len(lines)])]
    segments = []
    for piece in pieces:
        (line,) = run(["verify", "--segment", *reading, *roots], piece)[1]
        segments.append(line)
    rng.shuffle(segments)

    heads = [f"--head={hash_of(e)}" for e in ends] if rng.random() < 0.5 else []
    common = ["--allow-empty", *roots, *heads]
    stitched = run(["stitch", *common] + ([] if heads else [f"--segments={len(pieces)}"]), segments)

    def verify(order):
        return run(["verify", *common, *reading], sum(order, []))[0]

    whole = verify(pieces)
    assert fault is not None or whole == 0, lines
    if stitched[0] == whole:
        return "holds" if whole == 0 else "fails"
    assert whole == 1 and any(verify(order) == 0 for order in itertools.permutations(pieces)), (
        fault, common, pieces, stitched)
    return "holds in another order"


seen = collections.Counter(one_round() for _ in range(int(sys.argv[2])))
print(dict(seen))
assert seen["holds"] and seen["fails"]
