#!/usr/bin/env python3
"""Disturb one call after another in each command of "cases", and print each run that ends wrongly.

usage: sweep.py LIBRARY COUNT SEED [PATTERN [KINDS]]

For each command that matches PATTERN, each kind of call and each way to disturb it, COUNT of the
calls are tried, or all if there are no more. It works in a folder that "inputs" has filled.
A run has hung after INJECT_PATIENCE seconds, or 30.
"""
import json
import os
import random
import re
import shlex
import shutil
import signal
import struct
import subprocess
import sys
from collections import namedtuple
from pathlib import Path

MOVES = ("read", "pread", "recv", "write", "send")
HARMLESS = ("short", "eintr")
Ending = namedtuple("Ending", "status output said view")


class Case:
    def __init__(self, line):
        command, _, self.view = line.partition(" :: ")
        self.name, _, self.input = command.partition(" <")
        status, *self.words = shlex.split(self.name.replace("{id}", Path("id").read_text()))
        self.status = int(status)
        self.truth = self.run("")
        assert self.truth.status == int(status), (line, self.truth)
        self.counts = {name.rstrip(b"\0").decode(): count
                       for name, count in struct.iter_unpack("24sQ", Path("tally").read_bytes()) if count}
        assert self.counts, "the library was not loaded"

    def run(self, order):
        shutil.rmtree("out", ignore_errors=True)
        os.mkdir("out")
        for word in self.words:
            if word.startswith("out/") and os.path.exists(word[len("out/"):]):
                shutil.copy(word[len("out/"):], word)
        Path("tally").write_bytes(bytes(4096))
        state = os.path.abspath("state" if "report" in self.words else "out/state")
        plain = {**os.environ, "XDG_STATE_HOME": state, "TMPDIR": os.path.abspath("out")}
        preload = {"LD_PRELOAD": os.path.abspath(LIBRARY), "INJECT": order, "INJECT_TALLY": os.path.abspath("tally")}
        with open(self.input or os.devnull) as source, open("out/stdout", "w") as sink:
            child = subprocess.Popen(self.words, stdin=source, stdout=sink, stderr=subprocess.PIPE,
                                     env={**plain, **preload}, start_new_session=True)
        try:
            said = child.communicate(timeout=int(os.environ.get("INJECT_PATIENCE", 30)))[1]
        except subprocess.TimeoutExpired:
            os.killpg(child.pid, signal.SIGKILL)
            said = b"HUNG " + child.communicate()[1]
        view = output = Path("out/stdout").read_bytes()
        if self.view and child.returncode == self.status:
            shown = subprocess.run(self.view, shell=True, capture_output=True, env=plain)
            view = shown.returncode, shown.stdout
        return Ending(child.returncode, output, said, view)

    def objection(self, how, end):
        """What is wrong with an ending, if anything is."""
        truth = self.truth
        if (end.status, end.view) == (truth.status, truth.view):
            return None
        if how in HARMLESS:
            return "a harmless call changed the outcome"
        if end.status not in (0, 1, 2):
            return "it crashed"
        if is_failure_of_ours(end):
            return None
        if end.status == 0:
            return "it succeeded, with other output"
        if not end.said:
            return "it gave no message"
        if end.status == truth.status == 2:
            return "it did what it refuses to do"
        if end.status == 1 and truth.status == 0:
            return "it blamed the evidence"
        if not truth.output.startswith(end.output) and not (self.view and end.status == 2):
            return "it wrote what is not so"
        return None


def is_failure_of_ours(end):
    """Whether the output is a verdict or a result that fails, and that tells of the trouble."""
    if re.search(rb'VERDICT: FAIL|"verdict": ?"FAIL"|<failure|the verdict is FAIL', end.output + end.said):
        return end.status != 0
    if b"Some input could not be used" in end.output:
        return end.status == 2 and b"<title>PASS" not in end.output
    if b'"audit_valid":false,"error":' in end.output:
        return end.status == 1
    try:
        result = json.loads(end.output)
        return "node" in result and any(
            found["policy"] == "agent-gate.missing-evidence" for found in result["policy_violations"])
    except (ValueError, KeyError, TypeError):
        return False


def choose(calls, count, chance):
    """Most of the calls that differ lie near the start or the end, so those are likelier."""
    if calls <= count:
        return range(1, calls + 1)
    chosen = set(range(1, count // 3 + 1))
    while len(chosen) < count:
        near = int((calls + 1) ** chance.random())
        chosen.add(chance.choice([near, calls + 1 - near, chance.randint(1, calls)]))
    return sorted(chosen)


def orders(case, count, chance):
    for kind, calls in case.counts.items():
        if re.search(KINDS, kind):
            ways = [("once", "on")] + [HARMLESS] * (kind in MOVES)
            for pair in ways:
                for number in choose(calls, count, chance):
                    for how in pair if count > calls else [chance.choice(pair)]:
                        yield kind, how, number


LIBRARY, COUNT, SEED, PATTERN, KINDS = (sys.argv[1:] + ["", ""])[:5]
runs = wrong = 0
for line in Path(__file__).with_name("cases").read_text().splitlines():
    if line.startswith("#") or not re.search(PATTERN, line):
        continue
    case = Case(line)
    for kind, how, number in orders(case, int(COUNT), random.Random(SEED + line)):
        end = case.run(f"{kind} {how} {number}")
        runs += 1
        if cause := case.objection(how, end):
            wrong += 1
            print(f"{case.name}: INJECT='{kind} {how} {number}': {cause}: status {end.status},",
                  end.said[:200], end.output[:200], flush=True)
print(f"{runs} runs, {wrong} wrong")
sys.exit(wrong > 0)
