"""The rival in Python: with_orjson.py JOB FILE... It is quick, and checks far less than our filters."""

import hashlib
import sys
from collections.abc import Iterator
from typing import Any

import orjson

emit = sys.stdout.buffer.write
LINE, SORTED = orjson.OPT_APPEND_NEWLINE, orjson.OPT_SORT_KEYS


def values() -> Iterator[Any]:
    for name in sys.argv[2:]:
        with open(name, "rb") as file:
            if file.peek(2).startswith(b"{\n"):
                yield orjson.loads(file.read())
            else:
                yield from map(orjson.loads, file)


def records() -> Iterator[Any]:
    for value in values():
        if type(value) is list:
            yield from value
        else:
            yield value


def hash_of(value: Any) -> str:
    return "sha256:" + hashlib.sha256(orjson.dumps(value, option=SORTED)).hexdigest()


def sealed() -> Iterator[Any]:
    head = "GENESIS"
    for number, record in enumerate(records()):
        record["sequence_number"] = number
        link = record["hash_chain"] = {"prev_event_hash": head}
        head = link["event_hash"] = hash_of(record)
        yield record


def breaks() -> Iterator[Any]:
    heads: set[str] = set()
    for number, record in enumerate(records()):
        link = record["hash_chain"]
        claimed, before = link.pop("event_hash"), link["prev_event_hash"]
        record.pop("signatures", None)
        if hash_of(record) != claimed or (before not in heads and before != "GENESIS"):
            yield {"message": f"{claimed} does not hold", "line": number}
        heads.discard(before)
        heads.add(claimed)


JOBS: dict[str, Iterator[Any]] = {
    "canon": values(),
    "hash": map(hash_of, values()),
    "seal": sealed(),
    "verify": breaks(),
    "select": (each for each in records() if each.get("run_id") == "run-7"),
    "condition": (each for each in values() if each.get("action") == "denied"),
    "normalize": ({"message": each["detail"], "policy": each["policy"], "severity": each["severity"].upper()}
                  for each in records() if each.get("action") == "denied" or each.get("severity") == "critical"),
    "reduce": (each["node"] for each in values() if not each["execution"]["audit_valid"] or each["policy_violations"]),
}

if __name__ == "__main__":
    style = LINE | SORTED if sys.argv[1] == "canon" else LINE
    for found in JOBS[sys.argv[1]]:
        emit(orjson.dumps(found, option=style))
