"""Run a command, check its exit status, and take its time and peak memory."""

import contextlib
import os
import shlex
import shutil
import signal
import subprocess
import tempfile
import threading
import time
from dataclasses import dataclass
from pathlib import Path

LEAST_RUNS, MOST_RUNS = 3, 30
LONG_SECONDS = 10  # a command that takes longer runs once


class Failed(Exception):
    """A command ended with another status than the expected one, so its time means nothing."""


@dataclass(frozen=True)
class Command:
    words: list[str]
    status: int = 0
    piped: Path | None = None  # cat writes this file to its standard input
    give_up: float = 600  # seconds


@dataclass(frozen=True)
class Cost:
    seconds: float
    mebibytes: float


def stop(child: subprocess.Popen[bytes]) -> None:
    """End a child and its stages: it leads a process group of its own."""
    with contextlib.suppress(ProcessLookupError):
        os.killpg(child.pid, signal.SIGKILL)


def wait(child: subprocess.Popen[bytes], give_up: float) -> tuple[float, float]:
    """The clock when the child ended, and its seconds of CPU."""
    timer = threading.Timer(give_up, stop, [child])
    timer.start()
    try:
        _, status, usage = os.wait4(child.pid, 0)
        ended = time.perf_counter()
    except KeyboardInterrupt:
        stop(child)
        raise
    finally:
        timer.cancel()
    child.returncode = os.waitstatus_to_exitcode(status)
    return ended, usage.ru_utime + usage.ru_stime


@dataclass(frozen=True)
class Meter:
    patience: float  # repeat a command until its runs have taken this many seconds
    cpu: bool  # count CPU time, and not the clock

    def now(self) -> float:
        return time.process_time() if self.cpu else time.perf_counter()

    def once(self, command: Command, wrapper: list[str]) -> float:
        """Seconds for one run in an empty folder, with the output thrown away."""
        with tempfile.TemporaryDirectory() as folder, tempfile.TemporaryFile() as said:
            cat = subprocess.Popen(["cat", command.piped], stdout=subprocess.PIPE) if command.piped else None
            program = shutil.which(command.words[0]) or command.words[0]
            started = time.perf_counter()
            child = subprocess.Popen(
                [*wrapper, program, *command.words[1:]], cwd=folder, start_new_session=True,
                stdin=cat.stdout if cat else subprocess.DEVNULL, stdout=subprocess.DEVNULL, stderr=said)
            if cat and cat.stdout:
                cat.stdout.close()
            ended, cpu = wait(child, command.give_up)
            unread = cat is not None and cat.wait() != 0
            if child.returncode != command.status or unread:
                said.seek(0)
                raise Failed(f"{shlex.join(command.words[:12])}: status {child.returncode}, expected {command.status}"
                             f"{', with input unread' * unread}: {said.read(300).decode(errors='replace').strip()}")
        return cpu if self.cpu else ended - started

    def cost(self, command: Command) -> Cost:
        """The best time of some runs, and the peak memory of the largest process in the first.

        A child inherits the peak of the process that forked it, so GNU time, which is small, forks
        that run. It adds a millisecond, which the later runs of a short command are without.
        """
        deadline = time.perf_counter() + self.patience
        with tempfile.NamedTemporaryFile("r") as peak:
            times = [self.once(command, ["time", "-f", "%M", "-o", peak.name])]
            kibibytes = int(peak.read().split()[-1])
        while (time.perf_counter() < deadline and len(times) < MOST_RUNS
               or len(times) < LEAST_RUNS and min(times) < LONG_SECONDS):
            times.append(self.once(command, []))
        return Cost(max(min(times), 1e-6), kibibytes / 1024)
