"""Find the checks in our C source, which clang-format has laid out, and make each one switchable.

A check is one of these:
- an alternative in the condition of an `if` whose branch reports, refuses or fails
- a call, as a statement, that reports or that runs other checks
- a requirement in what a function returns whose name says that something holds
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass

REPORTER = (r"(?:\w*(?:refuse|blame|lapse|lacks|objection|broken|differ|give_up|clash|_fault|_failed)\w*"
            r"|fault_(?:set|errno|die)|(?:add_)?miss(?:ing|_\w+)?|(?:chains_|anchor_|outcome_)?report(?:_(?!free|identify|pack|progress|gather)\w+)?"
            r"|fail\w*|findings_add|REFUSE)")
FAILS = re.compile(rf'\b(?:{REPORTER}|die|usage_error)\(|return -1;|return (?:EXIT_BROKEN|EXIT_TROUBLE)|"gate\.\w+\.|POLICY_')
CHECKING_CALL = re.compile(rf"(?<=\t)(?:{REPORTER}|check_\w+|\w+_check_\w+|judge_\w+|join_agree|join_follow)\(")
NO_SWITCH = re.compile(r"fault_die|output_failed|refuse_condition|_free|_begin")  # they never return, or judge nothing
HOLDS = re.compile(r"holds|verif|valid|is_signed|fits|sound|agree|passes|equal|meets")
LITERAL = re.compile(r"""/\*.*?\*/|"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'""", re.DOTALL)
FUNCTION = re.compile(r"^(\w+)\([^;{]*\)\n\{\n.*?^\}", re.MULTILINE | re.DOTALL)


@dataclass(frozen=True)
class Check:
    start: int
    end: int
    macro: str  # of mutant.h
    function: str


def blanked(source: str) -> str:
    """The source with nothing inside its comments and literals, at the same offsets."""
    return LITERAL.sub(lambda found: re.sub(r"[^\n]", " ", found[0]), source)


def outermost(code: str, start: int) -> Iterator[int]:
    """The offsets from start that lie inside no further bracket, up to the closer of the one before."""
    depth = 0
    for at in range(start, len(code)):
        depth += (code[at] in "([{") - (code[at] in ")]}")
        if depth <= 0:
            yield at
        if depth < 0:
            return


def closer(code: str, opener: int) -> int:
    return max(outermost(code, opener + 1))


def statement_end(code: str, start: int) -> int:
    return next((at for at in outermost(code, start) if code[at] in ";}"), start)


def terms(code: str, start: int, end: int, operator: str) -> list[tuple[int, int]]:
    level = [at for at in outermost(code[:end], start)]
    if any(code[at] == "?" or (operator == "&&" and code.startswith("||", at)) for at in level):
        return [(start, end)]
    cuts = [at for at in level if code.startswith(operator, at)]
    return list(zip([start, *(cut + 2 for cut in cuts)], [*cuts, end]))


def fails(source: str, code: str, start: int, end: int) -> bool:
    """Whether this branch fails by a statement of its own, and not under some further condition."""
    own = re.split(r"\b(?:if|for|while|json_each)\b", code[start:end])[0]
    return bool(FAILS.search(source[start : start + len(own)]))


def in_function(source: str, code: str, function: re.Match[str]) -> Iterator[Check]:
    name, (start, end) = function[1], function.span()
    tests = bool(HOLDS.search(name)) and code[:start].rstrip().endswith("bool")
    branches = []
    for found in re.compile(r"\bif \(").finditer(code, start, end):
        condition_end = closer(code, found.end() - 1)
        branch = condition_end + 1, statement_end(code, condition_end + 1) + 1
        if fails(source, code, *branch) or (tests and code[slice(*branch)].strip() == "return false;"):
            branches.append(range(*branch))
            yield from (Check(*term, "NEVER", name) for term in terms(code, found.end(), condition_end, "||"))
    for found in CHECKING_CALL.finditer(code, start, end):
        after = closer(code, found.end() - 1) + 1
        is_statement = code[after] == ";" and re.search(r"(?:[;{}):]|else)\s*$", code[start : found.start()])
        if is_statement and not NO_SWITCH.search(found[0]) and not any(found.start() in branch for branch in branches):
            yield Check(found.start(), after, "SKIPPED", name)
    for found in re.compile(r"\breturn (?!true;|false;)").finditer(code, start, end) if tests else []:
        yield from (Check(*term, "ALWAYS", name) for term in terms(code, found.end(), statement_end(code, found.end()), "&&"))


def find(source: str) -> list[Check]:
    code = blanked(source)
    return sorted((check for function in FUNCTION.finditer(code) for check in in_function(source, code, function)),
                  key=lambda check: check.start)


def switchable(source: str, numbered: dict[Check, int]) -> str:
    for check in sorted(numbered, key=lambda check: -check.start):
        before, text, after = source[: check.start], source[check.start : check.end], source[check.end :]
        source = f"{before} {check.macro}({numbered[check]}, {text}){after}"
    return source
