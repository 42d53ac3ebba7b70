#!/usr/bin/env python3
"""Kill and fail writers of one ledger, and check that what was acknowledged is there just once.

usage: append-stress.py kills SEED COUNT   8 writers, until COUNT of their processes were killed
       append-stress.py faults             fail, then kill at, each system call that changes a file

It works in the current folder, with the gate-chain that is on PATH.
"""
import collections
import glob
import itertools
import json
import os
import random
import re
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor

APPEND = ["gate-chain", "append", "ledger"]
WRITERS = 8


def records(job, count, pad=0):
    return "".join(
        json.dumps({"job": job, "n": n, "pad": "x" * pad}) + "\n" for n in range(count)
    ).encode()


def audit(bounds):
    """After one more append the ledger holds, with a job's first least..most records, in order."""
    subprocess.run(APPEND, input=records("last", 1), stderr=subprocess.DEVNULL, check=True)
    verify = subprocess.run(["gate-chain", "verify", "ledger"], capture_output=True, text=True)
    assert verify.returncode == 0 and " in 1 chain" in verify.stderr, verify
    found = collections.defaultdict(list)
    with open("ledger") as ledger:
        for line in ledger:
            event = json.loads(line)
            found[event["job"]].append(event["n"])
    for job, (least, most) in {**bounds, "last": (1, 1)}.items():
        numbers = found.pop(job, [])
        assert numbers == list(range(len(numbers))), (job, numbers)
        assert least <= len(numbers) <= most, (job, least, len(numbers), most)
    assert not found, found.keys()


def kills(seed, wanted):
    bounds, killed = {}, []

    def writer(number):
        chance = random.Random(f"{seed}/{number}")
        lifetime, acknowledged = 0.02, False
        for turn in itertools.count():
            # On a slow machine the first turns are all killed, which would prove nothing.
            if len(killed) >= wanted and acknowledged:
                return
            job, count = f"{number}/{turn}", chance.randint(1, 12)
            text = records(job, count, chance.choice([0, 0, 900, 70000]))
            with open(f"input{number}", "wb+") as source:
                source.write(text)
                source.seek(0)
                child = subprocess.Popen(APPEND, stdin=source, stderr=subprocess.PIPE)
            time.sleep(chance.uniform(0, lifetime))
            child.kill()
            said = child.communicate()[1]
            assert child.returncode in (0, -9), said
            bounds[job] = (0 if child.returncode else count, count)
            # About half are killed, however fast the machine and the build are.
            lifetime *= 1.2 if child.returncode else 1 / 1.2
            if child.returncode:
                killed.append(job)
            else:
                acknowledged = True

    with ThreadPoolExecutor(WRITERS) as pool:
        list(pool.map(writer, range(WRITERS)))
    audit(bounds)
    print(f"{len(killed)} killed, {len(bounds) - len(killed)} acknowledged,",
          f"{len(glob.glob('ledger.torn-*'))} torn")


def injected(start, count, injections):
    """Append under strace. Returns whether the first injection was reached."""
    for name in glob.glob("ledger*"):
        os.remove(name)
    if start:
        with open("ledger", "wb") as ledger:
            ledger.write(start)
    command = ["strace", "-y", "-o", "trace"] + [f"-einject={one}" for one in injections]
    with open("input", "rb") as source:
        # The leak checker cannot run under strace.
        options = os.environ.get("ASAN_OPTIONS", "") + ":detect_leaks=0"
        run = subprocess.run(command + APPEND + ["-j1"], stdin=source, capture_output=True,
                             text=True, env={**os.environ, "ASAN_OPTIONS": options})
    with open("trace") as trace:
        calls = trace.read()
    failed = re.search(rf"^{injections[0].split(':')[0]}\(\d+<([^>]*).*INJECTED", calls, re.M)
    least, most = 0, count
    if run.returncode == 0:
        # Only a message may fail unpunished, or a write of a sanitizer's own.
        assert not failed or not failed[1].startswith(os.getcwd()), (injections, failed[0])
        least = count
    elif run.returncode == 2:
        least = int(re.search(r"(\d+) records? w\w+ appended", run.stderr)[1])
        more = re.search(r"some of the next (\d+)", run.stderr)
        most = least + (int(more[1]) if more else 0)
    else:
        assert run.returncode == -9, run
    audit({"new": (least, most), "old": (2, 2) if start else (0, 0)})
    if start.endswith(b"torn"):
        assert b'{"torn' in [open(name, "rb").read() for name in glob.glob("ledger.torn-*")]
    return failed or run.returncode != 0


def faults():
    old = subprocess.run(["gate-chain", "seal"], input=records("old", 2), check=True,
                         capture_output=True).stdout
    count, runs = 3, 0
    with open("input", "wb") as source:
        source.write(records("new", count, 300000))
    ways = [[f"{call}:{how}"] for call in ("write", "fdatasync", "fsync", "ftruncate")
            for how in ("error=EIO", "signal=KILL")]
    ways += [["write:error=ENOSPC", "ftruncate:error=EIO"],
             ["fdatasync:error=EIO", "ftruncate:error=EIO"]]
    for start, (first, *others) in itertools.product([b"", old[:-1], old + b'{"torn'], ways):
        for when in itertools.count(1):
            if others and start.endswith(b"torn"):
                break
            if not injected(start, count, [f"{first}:when={when}"] + others):
                break
            runs += 1
    print(f"{runs} faults")


if sys.argv[1] == "kills":
    kills(sys.argv[2], int(sys.argv[3]))
else:
    faults()
