"""What is timed. Inputs.word gives the values of @head and the like."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Job:
    line: str
    kind: str  # of input
    rival: str = ""  # the rivals' name for the same job
    part: int = 1  # a slow job gets this fraction of the size
    status: int = 0
    streams: bool = True  # its memory should not grow with the input
    stdin_only: bool = False

    @property
    def name(self) -> str:
        """The command line, less the options that only supply an operand."""
        words = self.line.split()
        shown = [word for word, after in zip(words, [*words[1:], ""])
                 if word[0] != "@" and (not after.startswith("@") or word not in SUPPLYING)]
        return " ".join(shown).replace(" --node ci --tool true", "").split(" --origin")[0].split(" --key-id")[0]


SUPPLYING = {"--checkpoint", "--checkpoint-key", "--subject", "--head"}

CANON = Job("gate-canon", "events", "canon")
HASH = Job("gate-hash", "events", "hash")
HASH_FILES = Job("gate-hash --files @input", "events")
NORMALIZE = Job("gate-normalize", "events", "normalize")
SELECT = Job("gate-select --run run-7", "events", "select")
VALIDATE = Job("gate-validate --schema @schema", "benign")
SEAL = Job("gate-chain seal", "events", "seal")
VERIFY = Job("gate-chain verify", "sealed-events", "verify")
REDUCE = Job("gate-reduce", "results", "reduce")
DECIDE = Job("agent-gate-decide", "results", "reduce")
POLICY_RESULT = Job("agent-gate-policy-result", "benign", "normalize", part=10)
VERIFY_ALL = Job("agent-gate-verify --head @head", "evidence", "hash", streams=False)
RUN = Job("agent-gate-run --node ci --tool true --policy-result @policy -- true", "benign")

# These read an input of any length, from the files that follow the line or from standard input.
READERS = [
    CANON,
    HASH,
    Job("gate-hash --into .digest", "events"),
    NORMALIZE,
    SELECT,
    Job('gate-select .action=="denied"', "events", "condition", part=5),
    Job('gate-select .detail<"/srv/d"or.run_id=="run-7"', "events", "unrepeated", part=5),  # no answer is remembered
    Job("gate-select refused", "events", part=5),
    Job("gate-validate", "evidence"),
    Job(VALIDATE.line, "benign", part=10),
    SEAL,
    Job("gate-chain seal --key @key --key-id ES256", "events", part=200),
    Job("gate-chain append ledger", "events", part=10, stdin_only=True),
    VERIFY,
    Job("gate-chain verify --keys @keys", "signed-events", part=200),
    Job("gate-chain verify --segment", "sealed-events"),
    Job("gate-chain head", "sealed-events"),
    Job("gate-chain checkpoint --key @log-key --origin bench", "sealed-events"),
    Job("gate-chain prove --line 1 --checkpoint @checkpoint", "sealed-events"),
    Job("gate-chain link", "evidence", streams=False),
    Job("gate-chain link --shard 1/4", "evidence", streams=False),
    Job("gate-sign sign --key @key --key-id ES256", "sealed-events", part=200),
    Job("gate-sign verify --keys @keys", "signed-events", part=200),
    Job("gate-sign attest --key @key --subject @schema", "results", part=10),
    REDUCE,
    Job("gate-controls assess --tier sandbox", "evidence", streams=False),
    Job("gate-report", "evidence", streams=False),
    POLICY_RESULT,
    Job(DECIDE.line, "results", "reduce", part=10),
    VERIFY_ALL,
]

# These do a fixed amount of work, or next to it, and their lines are whole.
OTHERS = [
    HASH_FILES,
    Job("gate-chain check-proof --checkpoint-key @log-pem @proof @input", "sealed-events"),
    Job("gate-chain stitch --segments 1 @segment", "sealed-events"),
    Job("gate-sign keygen new", "events"),
    Job("gate-sign check --keys @keys --subject @schema @envelope", "results"),
    Job("gate-controls list", "events"),
    Job("gate-audit run true", "events"),
    Job("gate-audit report @session", "events"),
    Job("gate-audit gather true", "events"),
    Job("gate-result --node ci --tool true --audit-valid true @policy", "benign"),
    RUN,
]

RECORD_SHAPES = "tiny one-record array indented wide deep escapes non-ascii doubles violations".split()
LEDGER_SHAPES = ["python-dialect", "chains", "tampered"]
SHAPED = [CANON, HASH, NORMALIZE, SELECT, VALIDATE, SEAL, VERIFY]


def shaped(job: Job) -> dict[str, Job]:
    """The job on each shape that it can read. Status 1 is for findings, or for nothing selected."""
    failing = {VALIDATE: {"violations"}, VERIFY: {"tampered"}, SELECT: set(RECORD_SHAPES) - {"array", "violations"}}
    kinds = {shape: "sealed-" * (job is VERIFY) + shape for shape in RECORD_SHAPES}
    if job is VERIFY:
        kinds |= {shape: shape for shape in LEDGER_SHAPES}
    return {shape: Job(job.line, kind, job.rival, status=int(shape in failing.get(job, ()))) for shape, kind in kinds.items()}
