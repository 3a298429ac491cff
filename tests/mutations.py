#!/usr/bin/env python3
"""Plants one slip at a time in correct programs, and measures how often `--check` says how to undo it.

    tests/mutations.py HOPPLE [COUNT] [--seed N] [--least PERCENT] [--show KIND] [--programs FOLDER ...]

A mutant counts as mended if a finding is on the line of the slip, and its edit gives the program back, up to layout and
the names of variables. A kind of slip is drawn first, evenly, and then a place for it in any program.
"""

import argparse
import json
import random
import re
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parent.parent
FOLDERS = ["programs", "tests/cases/users", "benches/prolog", "benches/general", "benches/clpfd"]
# It has a learner's mistakes on purpose.
WRONG = ["coursework.pl"]

TOKEN = re.compile(
    r"""%[^\n]*|/\*.*?\*/|\s+|(?P<token>0'(?:\\.|''|.)|\d+\.\d+(?:e[-+]?\d+)?|\w+|'(?:\\.|''|[^'\\])*'|"(?:\\.|[^"\\])*"|"""
    r"""`[^`]*`|\.(?=\s|%|$)|[-+*/\\^<>=~:.?@#&$]+|.)""",
    re.DOTALL,
)


@dataclass
class Token:
    text: str
    start: int
    end: int
    depth: int


@dataclass
class Slip:
    """Puts `text` in place of a stretch of a program."""

    start: int
    end: int
    text: str


def tokens(text: str) -> list[Token]:
    found, depth = [], 0
    for match in TOKEN.finditer(text):
        if word := match["token"]:
            depth -= word in ")]}"
            found.append(Token(word, match.start(), match.end(), depth))
            depth += word in "([{"
    return found


def is_variable(word: str) -> bool:
    return word[0].isupper() or word[0] == "_"


def essence(text: str) -> list[str]:
    """The tokens, with variables numbered in each clause, and a mark on each `(` that touches a name."""
    words: list[str] = []
    names: dict[str, int] = {}
    for token in tokens(text):
        if token.text == ".":
            names = {}
        if is_variable(token.text) and token.text != "_":
            words.append(f"_{names.setdefault(token.text, len(names))}")
        else:
            words.append("f(" if token.text == "(" and re.match(r"\w", text[token.start - 1]) else token.text)
    return words


class Program:
    def __init__(self, path: Path) -> None:
        self.path, self.text = path, path.read_text()
        self.tokens = tokens(self.text)
        self.counts = Counter(token.text for token in self.tokens)
        self.clauses: list[list[Token]] = [[]]
        for token in self.tokens:
            self.clauses[-1].append(token)
            if token.text == ".":
                self.clauses.append([])
        self.clauses = [clause for clause in self.clauses if clause and clause[0].text != ":-"]
        self.heads = Counter(clause[0].text for clause in self.clauses)

    def matches(self, pattern: str) -> Iterator[tuple[list[Token], re.Match[str]]]:
        """The matches that start at a token of a clause."""
        compiled = re.compile(pattern)
        for clause in self.clauses:
            for token in clause:
                if match := compiled.match(self.text, token.start, clause[-1].end):
                    yield clause, match

    def has_arguments(self, token: Token) -> bool:
        return self.text[token.end] == "("


Mutator = Callable[[Program, random.Random], Iterator[Slip]]


def replacing(old: str, *new: str, depth: int | None = None) -> Mutator:
    def slips(program: Program, rng: random.Random) -> Iterator[Slip]:
        for token in (token for clause in program.clauses for token in clause):
            if token.text in old.split() and depth in (None, token.depth):
                yield Slip(token.start, token.end, rng.choice(new).replace("@", token.text))

    return slips


def rewriting(pattern: str, *templates: str) -> Mutator:
    def slips(program: Program, rng: random.Random) -> Iterator[Slip]:
        for _, match in program.matches(pattern):
            yield Slip(match.start(), match.end(), match.expand(rng.choice(templates)))

    return slips


def either(*mutators: Mutator) -> Mutator:
    return lambda program, rng: (slip for mutator in mutators for slip in mutator(program, rng))


def mistyping(is_wanted: Callable[[Program, list[Token], Token], bool]) -> Mutator:
    """Drops, doubles, changes or swaps a letter that is not the first."""

    def slips(program: Program, rng: random.Random) -> Iterator[Slip]:
        for clause in program.clauses:
            for token in clause:
                word = token.text
                if re.fullmatch(r"[a-zA-Z][a-zA-Z_]{3,}", word) and is_wanted(program, clause, token):
                    at = rng.randrange(1, len(word) - 1)
                    start, letter, rest = word[:at], word[at], word[at + 1 :]
                    other = rng.choice("aeinorst")
                    new = start + rng.choice([rest, 2 * letter + rest, other + rest, rest[0] + letter + rest[1:]])
                    if new not in program.counts:
                        yield Slip(token.start, token.end, new)

    return slips


def is_common_atom(program: Program, _: list[Token], token: Token) -> bool:
    is_data = token.depth > 0 and not program.has_arguments(token) and token.text not in program.heads
    return is_data and not is_variable(token.text) and program.counts[token.text] >= 3


def is_call(program: Program, clause: list[Token], token: Token) -> bool:
    return token is not clause[0] and token.depth == 0 and program.has_arguments(token)


def is_head(program: Program, clause: list[Token], token: Token) -> bool:
    return token is clause[0] and program.heads[token.text] > 1


def is_clause_variable(_: Program, __: list[Token], token: Token) -> bool:
    return is_variable(token.text)


def capital_name(program: Program, _: random.Random) -> Iterator[Slip]:
    for clause in program.clauses:
        for token in clause:
            if token.text[0].islower() and program.has_arguments(token) and token.text not in ("is", "mod"):
                yield Slip(token.start, token.start + 1, token.text[0].upper())


def lost_quote(program: Program, rng: random.Random) -> Iterator[Slip]:
    for token in (token for clause in program.clauses for token in clause):
        if token.text[0] in "'\"" and len(token.text) > 2:
            at = rng.choice([token.start, token.end - 1])
            yield Slip(at, at + 1, "")


def passed_unevaluated(program: Program, _: random.Random) -> Iterator[Slip]:
    """`M is N - 1, p(M)` becomes `p(N - 1)`."""
    for clause, match in program.matches(r"([A-Z]\w*) is ([A-Z]\w* ?[-+] ?\d+),\s*([a-z]\w*\([^()]*)\b\1\b"):
        if sum(token.text == match[1] for token in clause) == 2:
            yield Slip(match.start(), match.end(), match[3] + match[2])


def assigned_twice(program: Program, _: random.Random) -> Iterator[Slip]:
    """`M is N + 1` becomes `N is N + 1`, and later goals use N."""
    for clause, match in program.matches(r"([A-Z]\w*) is ([A-Z]\w*) ?[-+] ?\w+,"):
        before, rest = program.text[clause[0].start : match.start()], program.text[match.end() : clause[-1].end]
        if not re.search(rf"\b{match[1]}\b", before) and not re.search(rf"\b{match[2]}\b", rest):
            whole = program.text[match.start() : clause[-1].end]
            yield Slip(match.start(), clause[-1].end, re.sub(rf"\b{match[1]}\b", match[2], whole))


def as_function(program: Program, rng: random.Random) -> Iterator[Slip]:
    """`p(X, Y)` becomes `Y is p(X)` or `Y = p(X)`, where Y is new."""
    for clause, match in program.matches(r"(?<=\s)([a-z]\w*)\(([^()]*), ([A-Z]\w*)\)(?=[,.])"):
        token = next(token for token in clause if token.start == match.start())
        is_new = all(other.text != match[3] for other in clause if other.start < match.start(3))
        is_known = match[1] in program.heads or match[1] in ("length", "sum_list", "reverse", "append")
        if is_new and is_known and is_call(program, clause, token) and all(other.text != "-->" for other in clause):
            yield Slip(match.start(), match.end(), f"{match[3]} {rng.choice(['is', '='])} {match[1]}({match[2]})")


def left_recursion(program: Program, _: random.Random) -> Iterator[Slip]:
    """Swaps the two goals of a rule whose second calls the rule itself, with plain variables."""
    plain = r"\([A-Z]\w*(?:, [A-Z]\w*)*\)"
    for clause, match in program.matches(rf"(\w+){plain} :-\s*([a-z]\w*{plain})(,\s*)(\1{plain})"):
        if match.start() == clause[0].start:
            yield Slip(match.start(2), match.end(), match[4] + match[3] + match[2])


def list_pattern(program: Program, rng: random.Random) -> Iterator[Slip]:
    """`[H|T]` in the head of a recursive rule, as other languages write it."""
    for clause, match in program.matches(r"(?<=[( ])\[(\w+)\|([A-Z]\w*)\]"):
        neck = next((token.start for token in clause if token.text == ":-"), 0)
        if match.start() < neck and any(token.text == clause[0].text for token in clause[1:]):
            yield Slip(match.start(), match.end(), match.expand(rng.choice([r"[\1:\2]", r"(\1|\2)", r"[\1, \2]"])))


LIST = r"\[[^][()|]*\]"
KINDS: dict[str, Mutator] = {
    "lost comma": replacing(",", " "),
    "lost full stop": replacing(".", ""),
    "lost closing bracket": replacing(") ]", ""),
    "lost opening bracket": replacing("( [", ""),
    "lost quote": lost_quote,
    "lost neck": replacing(":-", ""),
    "token too many": replacing(", ) ]", "@@"),
    "space before bracket": rewriting(r"([a-z]\w*)\(", r"\1 ("),
    "swapped tokens": either(rewriting(r"\)\.", ".)"), rewriting(r"\]\)", ")]"), replacing(":-", "-:")),
    "wrong bracket": either(replacing(")", "]"), replacing("]", ")")),
    "wrong neck": either(replacing(":-", ":", ": -", "<-", "=", "if"), replacing("-->", "->")),
    "wrong ending": replacing(".", ",", ";"),
    "early full stop": replacing(",", ".", depth=0),
    "foreign comparison": either(
        replacing("=<", "<="), replacing(">=", "=>"), replacing("\\= =\\=", "!=", "<>", "/="), replacing("#=<", "#<=")
    ),
    "foreign connective": either(
        replacing(",", " &&", " and", depth=0), replacing(";", "||", "or"), replacing("\\+", "not", "!", "/+")
    ),
    "foreign remainder": replacing("mod", "%"),
    "capital name": capital_name,
    "misspelt atom": mistyping(is_common_atom),
    "misspelt call": mistyping(is_call),
    "misspelt head": mistyping(is_head),
    "misspelt variable": mistyping(is_clause_variable),
    "= for is": either(replacing("is", "="), replacing("=:=", "=", "==")),
    "passed unevaluated": passed_unevaluated,
    "predicate as function": as_function,
    "assigned twice": assigned_twice,
    "argument of wrong type": either(
        rewriting(rf"(member|memberchk)\((\w+), ({LIST})\)", r"\1(\3, \2)"),
        rewriting(r"(member\(\w+, )\[([^][()|]*)\]\)", r"\1{\2})"),
        rewriting(r"length\((\w+), (\d+)\)", r"length(\2, \1)"),
        rewriting(r"(nth[01])\((\d+), (\w+),", r"\1(\3, \2,"),
    ),
    "list pattern": list_pattern,
    "grammar rule and clause": either(replacing("-->", ":-"), replacing(":-", "-->")),
    "left recursion": left_recursion,
}


def findings(hopple: str, path: Path) -> list[dict[str, Any]]:
    run = subprocess.run(["timeout", "20", hopple, "--check", "--json", path], capture_output=True, text=True, check=False)
    if run.returncode not in (0, 1):
        sys.exit(f"{hopple} ended with status {run.returncode} on:\n{path.read_text()}\n{run.stderr}")
    return [json.loads(line) for line in run.stdout.splitlines()]


def edited(text: str, edit: dict[str, Any]) -> str:
    lines = text.split("\n")
    start, end = (sum(len(line) + 1 for line in lines[: at["line"] - 1]) + at["column"] - 1 for at in (edit, edit["end"]))
    return text[:start] + str(edit["text"]) + text[end:]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("hopple")
    parser.add_argument("count", nargs="?", type=int, default=1000)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--least", type=float, default=0, help="fail if a smaller share is mended")
    parser.add_argument("--show", default="^$", help="print the misses of the kinds that match this pattern")
    parser.add_argument("--programs", nargs="+", type=Path, default=[ROOT / folder for folder in FOLDERS])
    options = parser.parse_args()
    rng = random.Random(options.seed)

    paths = [path for folder in options.programs for path in sorted(folder.glob("*.pl")) if path.name not in WRONG]
    alarms = [path for path in paths if findings(options.hopple, path)]
    programs = [Program(path) for path in paths if path not in alarms]
    places = {kind: [(one, slip) for one in programs for slip in find(one, rng)] for kind, find in KINDS.items()}
    for slips in places.values():
        rng.shuffle(slips)

    tried, mended, first = Counter[str](), Counter[str](), 0
    with tempfile.TemporaryDirectory() as folder:
        while tried.total() < options.count and any(places.values()):
            kind = rng.choice([kind for kind, slips in places.items() if slips])
            program, slip = places[kind].pop()
            mutant = program.text[: slip.start] + slip.text + program.text[slip.end :]
            line, path = mutant.count("\n", 0, slip.start) + 1, Path(folder, program.path.name)
            path.write_text(mutant)
            found, wanted = findings(options.hopple, path), essence(program.text)
            cures = [one["line"] == line and one["edit"] and essence(edited(mutant, one["edit"])) == wanted for one in found]
            tried[kind] += 1
            mended[kind] += any(cures)
            first += any(cures[:1])
            if not any(cures) and re.search(options.show, kind):
                print(f"{kind}: {program.path.name}:{line}: {mutant.splitlines()[line - 1].strip()[:130]}")
                for one in found[:2]:
                    print(f"    {one['line']}:{one['column']} {one['message'][:90]} -> {one['edit'] and one['edit']['text'][:40]!r}")

    for kind in KINDS:
        print(f"{kind:26}{mended[kind]:4} of {tried[kind]}")
    share = 100 * mended.total() / tried.total()
    print(f"{mended.total()} of {tried.total()} mutants of {len(programs)} programs mended ({share:.1f}%), {first} by the first message")
    for path in alarms:
        print(f"{path} has findings as it stands")
    return int(share < options.least or bool(alarms))


if __name__ == "__main__":
    sys.exit(main())
