"""The other tools that do our jobs: $JQ, $JAQ and $PYTHON (with orjson), or else those on PATH."""

import functools
import os
import shutil
import subprocess
from pathlib import Path

from measure import Command, Cost, Failed, Meter

EACH = 'if type == "array" then .[] else . end | '
JQ_ARGUMENTS = {
    "canon": ["-cS", "."],
    "normalize": ["-c", EACH + 'select(.action == "denied" or .severity == "critical")'
                               " | {message: .detail, policy, severity: (.severity | ascii_upcase)}"],
    "select": ["-c", EACH + 'select(.run_id == "run-7")'],
    "condition": ["-c", 'select(.action == "denied")'],
    "unrepeated": ["-c", 'select(.detail < "/srv/d" or .run_id == "run-7")'],
    "reduce": ["-c", "select(.execution.audit_valid != true or .policy_violations != []) | .node"],
}


@functools.cache
def installed() -> dict[str, str]:
    names = {"orjson": ("PYTHON", "python3"), "jaq": ("JAQ", "jaq"), "jq": ("JQ", "jq")}
    found = {name: os.path.abspath(path) for name, (variable, program) in names.items()
             if (path := shutil.which(os.environ.get(variable, program)))}
    if "orjson" in found:
        if subprocess.run([found["orjson"], "-c", "import orjson"], capture_output=True, check=False).returncode:
            del found["orjson"]
    return found


def fastest(meter: Meter, job: str, files: list[Path]) -> tuple[str, Cost] | None:
    """The winner among the rivals that can do the job. One that has clearly lost is not waited for."""
    best: tuple[str, Cost] | None = None
    for name, program in installed().items() if job else []:
        arguments = [str(Path(__file__).with_name("with_orjson.py")), job] if name == "orjson" else JQ_ARGUMENTS.get(job)
        if arguments is None:
            continue
        give_up = best[1].seconds * (3 if meter.cpu else 1) + 0.1 if best else 600
        try:
            cost = meter.cost(Command([program, *arguments, *map(str, files)], give_up=give_up))
        except Failed:
            continue
        if best is None or cost.seconds < best[1].seconds:
            best = name, cost
    return best
