"""The cache of inputs: each is made at its first use, and appears whole or not at all."""

import gzip
import re
import shutil
import subprocess
import venv
from collections.abc import Callable
from pathlib import Path
from typing import BinaryIO

from measure import Failed
from records import MAKERS, text

SCHEMA = {"type": ["object", "array"], "items": {"$ref": "#"}, "required": ["action"],
          "properties": {"action": {"enum": ["allowed"]}, "time": {"type": "string", "format": "date-time"},
                         "note": {"type": "string"}, "process": {"properties": {"pid": {"type": "integer"}}}}}


def output(*words: str | Path) -> Callable[[BinaryIO], None]:
    def write(out: BinaryIO) -> None:
        done = subprocess.run(words, stdin=subprocess.DEVNULL, stdout=out, stderr=subprocess.PIPE, check=False)
        if done.returncode != 0:
            raise Failed(f"making an input with {words[0]}: {done.stderr[:300].decode(errors='replace').strip()}")

    return write


class Inputs:
    def __init__(self, folder: Path) -> None:
        self.folder = folder.resolve()
        (self.folder / "keys").mkdir(parents=True, exist_ok=True)

    def cached(self, name: str, write: Callable[[BinaryIO], object]) -> Path:
        path, partial = self.folder / name, self.folder / f"{name}.partial"
        if not path.exists():
            with partial.open("wb") as out:
                write(out)
            partial.rename(path)
        return path

    def file(self, kind: str, size: int) -> Path:
        """A kind in MAKERS, or sealed-KIND or signed-KIND for the ledger of that many bytes of it."""
        name = f"{kind}.{size}.json"
        if kind in MAKERS:
            return self.cached(name, lambda out: out.writelines(MAKERS[kind](size)))
        how, _, plain = kind.partition("-")
        signing = ["--key", str(self.key("ES256")), "--key-id", "ES256"] if how == "signed" else []
        return self.cached(name, lambda out: output("gate-chain", "seal", *signing, self.file(plain, size))(out))

    def gzipped(self, path: Path) -> Path:
        def write(out: BinaryIO) -> None:
            with path.open("rb") as plain, gzip.GzipFile(fileobj=out, mode="wb", compresslevel=1) as packed:
                shutil.copyfileobj(plain, packed)

        return self.cached(f"{path.name}.gz", write)

    def result_files(self, count: int) -> list[Path]:
        (self.folder / "results").mkdir(exist_ok=True)
        lines = self.file("results", 400 * count).read_bytes().splitlines(keepends=True)[:count]
        return [self.cached(f"results/{n}", lambda out: out.write(line)) for n, line in enumerate(lines)]

    def bare_python(self) -> Path:
        """Python with no packages, whose hooks can treble the time that it takes to start."""
        venv.create(self.folder / "python", symlinks=True)
        return self.folder / "python/bin/python3"

    def key(self, algorithm: str) -> Path:
        """A private key. Its public half is in keys/."""
        name = self.folder / algorithm
        self.cached(f"{algorithm}.made", output("gate-sign", "keygen", "--algorithm", algorithm, name))
        self.cached(f"keys/{algorithm}.pem", output("cat", f"{name}.pem"))
        return name.with_suffix(".key")

    def word(self, word: str, path: Path) -> str:
        """A word of a command that reads this file, with a name such as @head replaced by its value."""

        def made(*words: str) -> Path:
            return self.cached(f"{path.name}.{word[1:]}", output(*(self.word(each, path) for each in words)))

        values: dict[str, Callable[[], object]] = {
            "@input": lambda: path,
            "@key": lambda: self.key("ES256"),
            "@keys": lambda: self.key("ES256").parent / "keys",
            "@log-key": lambda: self.key("EdDSA"),
            "@log-pem": lambda: self.key("EdDSA").parent / "keys/EdDSA.pem",
            "@schema": lambda: self.cached("schema.json", lambda out: out.write(text(SCHEMA))),
            "@head": lambda: made("gate-chain", "head", "--mixed", "@input").read_text().strip(),
            "@checkpoint": lambda: made("gate-chain", "checkpoint", "--key", "@log-key", "--origin", "bench", "@input"),
            "@proof": lambda: made("gate-chain", "prove", "--line", "1", "--checkpoint", "@checkpoint", "@input"),
            "@segment": lambda: made("gate-chain", "verify", "--segment", "@input"),
            "@envelope": lambda: made("gate-sign", "attest", "--key", "@key", "--subject", "@schema", "@input"),
            "@policy": lambda: made("agent-gate-policy-result", "@input"),
            "@session": self.session,
        }
        return str(values[word]()) if word in values else word

    def session(self) -> str:
        summary = self.cached("session.json", output("gate-audit", "run", "true")).read_text()
        return str(re.findall("sha256:[0-9a-f]+", summary)[0])
