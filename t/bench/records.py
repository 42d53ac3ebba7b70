"""The text of the inputs. A maker takes a size in bytes, and yields about that much: one record at least."""

import hashlib
import itertools
import json
import random
import sys
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import Any

sys.path.append(str(Path(__file__).resolve().parent.parent))
import evidence  # noqa: E402

Record = dict[str, Any]
Maker = Callable[[int], Iterable[bytes]]
Shape = Callable[[random.Random], Record]

BLOCK = 10**6
WORDS = "the order was sent to a depot and refund of parcel is late open read write build".split()
FOREIGN = ["naïve", "größer", "посылка", "荷物の返金", "δέμα", "📦", '"quoted"', "C:\\tmp", "a\tb\n", "\x1b[0m"]


def text(value: Any, **style: Any) -> bytes:
    style = {"separators": (",", ":"), "ensure_ascii": False, **style}
    return json.dumps(value, **style).encode()


def up_to(size: int, pieces: Iterable[bytes]) -> Iterator[bytes]:
    for piece in pieces:
        yield piece
        size -= len(piece)
        if size <= 0:
            return


def repeated(shape: Shape, end: bytes = b"\n", **style: Any) -> Maker:
    """One block of varied records, again and again. It is far longer than gzip's window."""

    def make(size: int) -> Iterator[bytes]:
        rng = random.Random(1)
        first = shape(rng)
        if "run_id" in first:
            first["run_id"] = "run-7"  # gate-select then finds something at every size
        records = itertools.chain([first], map(shape, itertools.repeat(rng)))
        block = list(up_to(min(size, BLOCK), (text(record, **style) + end for record in records)))
        whole = b"".join(block)
        yield from itertools.repeat(whole, size // len(whole))
        yield from up_to(size % len(whole), block) if size >= len(whole) else block

    return make


def enclosed(start: bytes, end: bytes, **style: Any) -> Maker:
    """Events as the elements of one array."""
    return lambda size: itertools.chain([start], repeated(event, b",", **style)(size), [text(tiny(None)), end])


def event(rng: random.Random) -> Record:
    return {"time": f"2026-03-01T10:{rng.randrange(60):02}:{rng.randrange(60):02}Z",
            "run_id": f"run-{rng.randrange(50)}", "policy": "shop." + rng.choice(WORDS), "severity": "low",
            "action": "allowed", "detail": f"/srv/{rng.choice(WORDS)}/{rng.getrandbits(48):x}",
            "process": {"pid": rng.randrange(65536), "arguments": rng.choices(WORDS, k=3), "root": False},
            "note": " ".join(rng.choices(WORDS, k=rng.randrange(4, 40))), "seconds": rng.randrange(1, 9999, 2) / 100}


def violation(rng: random.Random) -> Record:
    return {**event(rng), "severity": "critical", "action": "denied"}


def mostly_benign(size: int) -> Iterator[bytes]:
    """2% of violations. The first record is one, so that a search for them succeeds at every size."""
    yield from repeated(violation)(0)
    if size:
        yield from repeated(lambda rng: violation(rng) if rng.random() < 0.02 else event(rng))(size)


def tiny(_rng: random.Random | None) -> Record:
    return {"action": "allowed"}


def wide(rng: random.Random) -> Record:
    return {**tiny(rng), **{f"attribute_{rng.getrandbits(32):x}": rng.randrange(1000) for _ in range(5000)}}


def deep(rng: random.Random) -> Record:
    value: Any = rng.choice(WORDS)
    for _ in range(60):  # 120 levels, which every rival still reads
        value = {"within": [value], "at": rng.randrange(10)}
    return {**tiny(rng), "tree": value}


def foreign(rng: random.Random) -> Record:
    return {**tiny(rng), "note": " ".join(rng.choices(FOREIGN, k=60))}


def doubles(rng: random.Random) -> Record:
    return {**tiny(rng), "embedding": [rng.uniform(1, 2) for _ in range(64)]}


def result(rng: random.Random) -> Record:
    return {"schema_version": "agent.gate.result.v0", "node": f"node-{rng.randrange(10**6)}", "agent_id": "clerk",
            "agent_tool": "clerk", "policy_violations": [], "signature": None,
            "execution": {"audit_session_id": evidence.digest(rng.random()), "audit_valid": True, "exit_code": 0}}


class Template:
    """A record in which @N@ stands for a number. A ledger event is sealed anew at each use."""

    def __init__(self, record: Record) -> None:
        self.hashed = b""
        if "hash_chain" in record:
            body = {key: value for key, value in record.items() if key != "signatures"}
            self.hashed = text({**body, "hash_chain": {"prev_event_hash": "@P@"}}, sort_keys=True)
            record = {**record, "hash_chain": {"prev_event_hash": "@P@", "event_hash": "@H@"}}
        self.line = text(record) + b"\n"

    def fill(self, number: int, head: bytes) -> tuple[bytes, bytes]:
        """The line, and the chain's head after it."""
        mark = b"%08x" % number
        line = self.line.replace(b"@N@", mark)
        if not self.hashed:
            return line, head
        digest = hashlib.sha256(self.hashed.replace(b"@N@", mark).replace(b"@P@", head))
        new_head = b"sha256:" + digest.hexdigest().encode()
        return line.replace(b"@P@", head).replace(b"@H@", new_head), new_head


class NumberedRun(evidence.Run):
    def id(self) -> str:
        return f"@N@{super().id()[8:]}"


def runs() -> Iterator[bytes]:
    """Whole runs of honest evidence on one chain, each with ids of its own."""
    rng = random.Random(1)
    calls = [["allow"], *(rng.choices(["allow", "twin", "approved", "memory"], [6, 1, 1, 1], k=8) for _ in range(40))]
    kinds = [[Template(record) for record in NumberedRun(f"{n}-@N@", run).records] for n, run in enumerate(calls)]
    head = b"GENESIS"
    for number, templates in enumerate(itertools.cycle(kinds)):
        lines = []
        for template in templates:
            line, head = template.fill(number, head)
            lines.append(line)
        yield b"".join(lines)


def chains(count: int, **members: Any) -> Iterator[bytes]:
    """Ledger events, dealt in turn to this many chains, and hashed as Python spells them."""
    rng = random.Random(1)
    seal = {"hash_chain": {}, "signatures": {"signing_key_id": "", "algorithm": "ES256", "signature": ""}}
    templates = [Template({**event(rng), "run_id": "run-@N@", **members, **seal}) for _ in range(500)]
    heads = [b"GENESIS"] * count
    for number, template in enumerate(itertools.cycle(templates)):
        line, heads[number % count] = template.fill(number % count, heads[number % count])
        yield line


MAKERS: dict[str, Maker] = {
    "events": mostly_benign,
    "benign": repeated(event),
    "results": repeated(result),
    "evidence": lambda size: up_to(size, runs()),
    "tiny": repeated(tiny),
    "one-record": enclosed(b'{"action":"allowed","items":[', b"]}\n"),
    "array": enclosed(b"[", b"]\n"),
    "indented": enclosed(b'{\n"action": "allowed",\n"items": [\n', b"\n]\n}\n", indent=4, separators=(",", ": ")),
    "wide": repeated(wide),
    "deep": repeated(deep),
    "escapes": repeated(foreign, ensure_ascii=True),
    "non-ascii": repeated(foreign),
    "doubles": repeated(doubles),
    "violations": repeated(violation),
    "python-dialect": lambda size: up_to(size, chains(1, paid=20.0)),
    "chains": lambda size: up_to(size, chains(5000)),
    "tampered": lambda size: (line.replace(b'"low"', b'"LOW"') for line in up_to(size, chains(1))),
}
