"""The tables. Each prints a row as soon as it has it, with the goals that the row misses."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path

import jobs
import limits
import rivals
from inputs import Inputs
from jobs import Job
from measure import Command, Cost, Failed, Meter

MEGABYTE = 10**6
MOST_MEBIBYTES = 32
MOST_GROWTH = 11  # times as long, at ten times the input
MOST_SHAPE_COST = 4  # times the usual time a byte
LEAST_OF_ZLIB = 0.9

Row = tuple[list[str], dict[str, bool]]  # the cells, and whether each goal is missed


def rate(size: int, seconds: float) -> str:
    megabytes = size / seconds / MEGABYTE
    return f"{megabytes:.{int(megabytes < 100)}f}"


def milliseconds(cost: Cost) -> str:
    return f"{cost.seconds * 1000:.1f}"


def length(*files: Path) -> int:
    return sum(file.stat().st_size for file in files)


@dataclass
class Bench:
    inputs: Inputs
    meter: Meter
    size: int
    only: str
    threads: int
    with_rivals: bool
    missed: int = 0
    failed: int = 0

    def heading(self, title: str, columns: str) -> None:
        print(f"\n{title}")
        self.line("", columns.split())

    def line(self, name: str, cells: list[str], remark: str = "") -> None:
        print(f"{name[:46]:46}{''.join(f'{cell:>9}' for cell in cells)}{remark}", flush=True)

    def row(self, name: str, measure: Callable[[], Row]) -> None:
        if not re.search(self.only, name):
            return
        try:
            cells, goals = measure()
        except Failed as failure:
            self.failed += 1
            self.line(name, [], f"FAILED {failure}")
            return
        misses = [goal for goal, missed in goals.items() if missed]
        self.missed += bool(misses)
        self.line(name, cells, f"  MISSED {', '.join(misses)}" if misses else "")

    def cost(self, job: Job, path: Path, way: str = "file", threads: int = 0) -> Cost:
        """The job on this input, by way of a file, a pipe, gzip, or "line" where the line is whole."""
        words = [self.inputs.word(word, path) for word in job.line.split()] + ["-j", str(threads)] * bool(threads)
        source = self.inputs.gzipped(path) if way == "gzip" else path
        if way == "pipe" or job.stdin_only:
            return self.meter.cost(Command(words + ["-"] * (not job.stdin_only), job.status, piped=source))
        return self.meter.cost(Command(words + [str(source)] * (way != "line"), job.status))

    def rival(self, job: Job, files: list[Path], ours: Cost) -> tuple[list[str], float]:
        """Cells for the fastest rival on these files, and its time over ours."""
        best = rivals.fastest(self.meter, job.rival, files) if self.with_rivals else None
        if best is None:
            return ["-"] * 4, float("inf")
        name, cost = best
        lead = cost.seconds / ours.seconds
        return [name, rate(length(*files), cost.seconds), f"{cost.mebibytes:.0f}", f"{lead:.1f}x"], lead


def command_row(bench: Bench, job: Job) -> Row:
    large, tenth = (bench.inputs.file(job.kind, bench.size // job.part // by) for by in (1, 10))
    small = bench.inputs.file(job.kind, min(MEGABYTE, bench.size // job.part))
    size = length(large)
    ways = [bench.cost(job, large, threads=1), *(bench.cost(job, large, way) for way in ("file", "pipe", "gzip"))]
    _, from_file, _, from_gzip = ways
    on_tenth = bench.cost(job, tenth)
    growth = from_file.seconds / on_tenth.seconds * 10 * length(tenth) / size
    # A filter that is slower than zlib on a plain file is held to its own speed.
    of_zlib = max(limits.inflate(bench.meter, bench.inputs.gzipped(large)), from_file.seconds) / from_gzip.seconds
    peak = max(cost.mebibytes for cost in ways)
    rival, lead = bench.rival(job, [tenth], on_tenth)
    cells = [f"{size / MEGABYTE:.1f}", *(rate(size, cost.seconds) for cost in ways), f"{of_zlib:.0%}",
             rate(length(small), bench.cost(job, small).seconds), f"{growth:.1f}x", f"{peak:.1f}", *rival]
    return cells, {"gzip": of_zlib < LEAST_OF_ZLIB, "growth": growth > MOST_GROWTH, "rival": lead < 1,
                   "memory": job.streams and peak > MOST_MEBIBYTES}


def commands(bench: Bench) -> None:
    bench.heading("Commands: MB/s, on all cores but for -j1. The rival and the lead are on a tenth of the input.",
                  "MB -j1 file pipe gzip of-zlib on-1MB 10x-in MiB rival MB/s MiB lead")
    for job in jobs.READERS:
        bench.row(job.name, partial(command_row, bench, job))


def shapes(bench: Bench) -> None:
    @cache
    def usual(job: Job) -> float:
        path = bench.inputs.file(job.kind, bench.size // 50)
        return bench.cost(job, path, threads=bench.threads).seconds / length(path)

    def row(job: Job, files: list[Path], cost: Cost, usual_job: Job, shape: str) -> Row:
        size = length(*files)
        ratio = cost.seconds / size / usual(usual_job)
        rival, lead = bench.rival(job, files, cost)
        cells = [f"{size / MEGABYTE:.1f}", rate(size, cost.seconds), f"{ratio:.1f}x", f"{cost.mebibytes:.1f}", *rival]
        is_one_value = shape in ("one-record", "indented")
        return cells, {"rival": lead < 1, "cost": ratio > MOST_SHAPE_COST and shape != "doubles",
                       "memory": cost.mebibytes > MOST_MEBIBYTES and not is_one_value}

    def one_file(job: Job, usual_job: Job, shape: str) -> Row:
        size = min(bench.size // 5, 200 * MEGABYTE) if shape == "one-record" else bench.size // 50
        # An array is larger than the memory allowed, to show whether it is held whole.
        path = bench.inputs.file(job.kind, bench.size // 20 if shape == "array" else size)
        return row(job, [path], bench.cost(job, path, threads=bench.threads), usual_job, shape)

    def many_files(job: Job) -> Row:
        files = bench.inputs.result_files(max(1, min(10_000, bench.size // 2000)))
        cost = bench.meter.cost(Command([job.line, "-j", str(bench.threads), *map(str, files)]))
        return row(job, files, cost, job, "files")

    bench.heading(f"Shapes, with -j {bench.threads}: cost is the time a byte over that on usual records.",
                  "MB MB/s cost MiB rival MB/s MiB lead")
    for usual_job in jobs.SHAPED:
        for shape, job in {"usual": usual_job, **jobs.shaped(usual_job)}.items():
            bench.row(f"{job.name}: {shape}", partial(one_file, job, usual_job, shape))
    for job in jobs.REDUCE, jobs.DECIDE:
        bench.row(f"{job.name}: files", partial(many_files, job))


def start_up(bench: Bench) -> None:
    python = bench.meter.cost(Command([str(bench.inputs.bare_python()), "-c", "pass"]))

    @cache
    def on_one(job: Job) -> Cost:
        return bench.cost(job, bench.inputs.file(job.kind, 0), "line" if job in jobs.OTHERS else "file")

    def row(parts: list[Job], most_starts: float) -> Row:
        costs = [on_one(job) for job in parts]
        cost = Cost(sum(each.seconds for each in costs), max(each.mebibytes for each in costs))
        starts = cost.seconds / python.seconds
        return [milliseconds(cost), f"{starts:.2f}", f"{cost.mebibytes:.1f}"], {"start-up": starts > most_starts}

    bench.heading("Start-up: on one record, or on one call's evidence.", "ms Pythons MiB")
    bench.line("python3 -c pass", [milliseconds(python), "1.00", f"{python.mebibytes:.1f}"])
    for job in jobs.READERS + jobs.OTHERS:
        bench.row(job.name, partial(row, [job], 1 / 5 if job.line == jobs.DECIDE.line else float("inf")))
    bench.row("the three commands around true", partial(row, [jobs.POLICY_RESULT, jobs.RUN, jobs.DECIDE], 2))


def machine_limits(bench: Bench) -> None:
    def row(seconds: Callable[[Path], float]) -> Row:
        path = bench.inputs.file("events", bench.size // 10)
        return [rate(length(path), seconds(path))], {}

    bench.heading("Limits: on one core, over the usual events.", "MB/s")
    bench.row("SHA-256", partial(row, partial(limits.sha256, bench.meter)))
    bench.row("gate-hash --files", partial(row, lambda path: bench.cost(jobs.HASH_FILES, path, "line").seconds))
    bench.row("a pipe, from cat to cat", partial(row, partial(limits.pipe, bench.meter)))
    bench.row("zlib's inflate", partial(row, lambda path: limits.inflate(bench.meter, bench.inputs.gzipped(path))))


TABLES = {"limits": machine_limits, "start-up": start_up, "commands": commands, "shapes": shapes}
