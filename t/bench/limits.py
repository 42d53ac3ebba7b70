"""The seconds that a file costs before any JSON is read: SHA-256, a pipe, and zlib's inflate."""

import ctypes.util
import functools
import hashlib
from pathlib import Path

from measure import LEAST_RUNS, Command, Failed, Meter

CHUNK = 128 << 10


def sha256(meter: Meter, path: Path) -> float:
    digest, spent = hashlib.sha256(), 0.0
    with path.open("rb") as file:
        while chunk := file.read(CHUNK):
            started = meter.now()
            digest.update(chunk)
            spent += meter.now() - started
    return spent


def pipe(meter: Meter, path: Path) -> float:
    return meter.cost(Command(["cat"], piped=path)).seconds


def inflate_once(meter: Meter, gzipped: Path) -> float:
    """By the library itself, into one buffer: Python's module can take half as long again."""
    zlib, room = ctypes.CDLL(ctypes.util.find_library("z")), ctypes.create_string_buffer(CHUNK)
    zlib.gzopen.restype = ctypes.c_void_p
    started = meter.now()
    file = ctypes.c_void_p(zlib.gzopen(bytes(gzipped), b"r"))
    zlib.gzbuffer(file, CHUNK // 2)
    while (length := zlib.gzread(file, room, CHUNK)) > 0:
        continue
    if zlib.gzclose(file) != 0 or length < 0:
        raise Failed(f"zlib could not read {gzipped}")
    return meter.now() - started


@functools.cache
def inflate(meter: Meter, gzipped: Path) -> float:
    """The best of some runs, as for the filters: one slow run would flatter them all."""
    return min(inflate_once(meter, gzipped) for _ in range(LEAST_RUNS))
