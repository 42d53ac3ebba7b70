"""The seconds that a file costs before any JSON is read: SHA-256, a pipe, and zlib's inflate."""

import functools
import hashlib
import zlib
from pathlib import Path

from measure import Command, Meter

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


@functools.cache
def inflate(meter: Meter, gzipped: Path) -> float:
    stream, started = zlib.decompressobj(zlib.MAX_WBITS + 16), meter.now()
    with gzipped.open("rb") as file:
        while chunk := file.read(CHUNK // 4):
            stream.decompress(chunk)
    return meter.now() - started
