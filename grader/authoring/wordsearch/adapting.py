"""Bring a word search's version, functions and seeded bugs into line with its solution."""

import re
from functools import partial
from random import Random

from grader.authoring.wordsearch.learning import learn_version, make_probe
from grader.authoring.wordsearch.roles import (
    PUZZLE_FORMS,
    SHAPES,
    Role,
    find_roles,
    role_examples,
)
from grader.grading.model.assignment import Assignment, Bug, Function, Rules
from grader.grading.model.check import Call
from grader.grading.model.errors import GraderError
from grader.grading.run.solution import results_of, solve_all
from grader.grading.runner import Runner
from grader.grading.score.rules import find_breaches
from grader.grading.source.program import Program, solution_of
from grader.grading.wordsearch.answers import SETTINGS, Version, filled

BUG = """\
def {name}(*given):
    line, word = correct(*given), given[{word}]
    absent, found = {absent!r}.replace("{{word}}", word), {found!r}.replace("{{word}}", word)
    missing = not line or line.upper() == absent.upper()
{body}
"""
MISSES = '    return absent if {!r} in f"\\n{{line}}\\n" else line'
WRAPS = """\
    letters = "".join(map("".join, given[{puzzle}]))
    size = round(len(letters) ** 0.5)
    columns = "".join(letters[column::size] for column in range(size))
    seems_there = any(word in text or word[::-1] in text for text in (letters, columns))
    return found if missing and seems_there else line"""
ABSENT = "a word that is not in the puzzle"
WRAPPED = "a word that only matches by running past an edge"
NOT_A_WORD_SEARCH = (
    "we cannot read the solution's output as a word search. It must take 100 letters and a line of"
    " words, and print each word with its row and column. For any other assignment, use no pack"
)


MAKES_A_LIST = {"split", "list", "splitlines", "readlines", "sorted"}


ABOUT = {
    "parse": "Return word number {index}, counting from 0. The words have one space between them,"
    " and the one asked for exists.",
    "search": "Return the result line for the word, without printing it.",
    "reverse": "Return the string backwards.",
    "transpose": "Read the string as a grid, and return its columns one after another.",
}


def marker(version: Version, label: str) -> str:
    """Return a label with what stands either side of it, so that UP is not found in UP-LEFT."""
    before, _, after = f"\n{version.found}\n".partition("{direction}")
    return before[-1].strip("}") + label + after[:1].strip("{")


def search_bugs(version: Version, role: Role) -> list[Bug]:
    first, label = version.first, version.label(version.counted[0])
    found = filled(version.found, direction=label, row=first, column=first)
    puzzle = next(place for place, part in enumerate(role.shape) if part in PUZZLE_FORMS)
    ways = {label: way for way, label in version.directions.items() if label}
    bodies = {f"a word that runs {ways[own]}": MISSES.format(marker(version, own)) for own in ways}
    bodies[ABSENT] = "    return found if missing else line"
    bodies[WRAPPED] = WRAPS.format(puzzle=puzzle)
    name, word = role.name, role.shape.index("word")
    code = partial(BUG.format, name=name, word=word, absent=version.absent, found=found)
    return [Bug(name, hint, code(body=body)) for hint, body in bodies.items()]


def rules_kept(rules: Rules, solution: Program) -> Rules:
    """Drop each rule that the solution breaks. A version with lists has none of the string bans."""
    breaches = find_breaches(rules, solution, never_called=False)
    called = {use.name for use in breaches.uses if use.rule == "calls"}
    imported = sorted({use.name for use in breaches.uses if use.rule == "imports"})
    rules = rules._replace(
        banned=[ban for ban in rules.banned if ban not in breaches.rules],
        banned_calls=[name for name in rules.banned_calls if name not in called],
        allowed_imports=[*rules.allowed_imports, *imported],
        main_guard=rules.main_guard and not breaches.guard,
    )
    if "lists" in breaches.rules or called & MAKES_A_LIST:
        return rules._replace(banned=[], banned_calls=[])
    return rules


def wording(version: Version) -> tuple[object, ...]:
    """Return all that decides what the search function returns."""
    labels = {way: version.label(way) for way in version.counted}
    return version.found, version.absent, labels, version.first


class Follower:
    def __init__(self, assignment: Assignment, before: Version, runner: Runner) -> None:
        self.assignment, self.before, self.runner = assignment, before, runner
        probe = make_probe()
        printed = solve_all(assignment, {"a probe puzzle": probe.input}, runner)["a probe puzzle"]
        version = learn_version(probe, printed, list(assignment.output.prompts))
        if version is None:
            raise GraderError(NOT_A_WORD_SEARCH)
        version = version._replace(**{role: getattr(before, role) for role in SHAPES})
        self.roles = find_roles(assignment, probe, version, runner)
        self.version = version._replace(**{role: own.name for role, own in self.roles.items()})  # type: ignore[arg-type]
        self.solution = solution_of(assignment)

    def calls(self, role: str, seed: object, hidden: bool) -> list[Call]:
        """Leave out what the solution is not meant for, such as a puzzle of another size."""
        name, shape = self.roles[role]
        examples = role_examples(role, self.version, Random(f"{seed} {role} {hidden}"), hidden)
        calls = [(name, example.arguments(shape)) for example in examples]
        return [
            Call(example.arguments(shape), seen.value, hidden)
            for example, seen in zip(examples, results_of(self.assignment, calls, self.runner))
            if seen.plain and example.agrees(seen.value)
        ]

    def still_fits(self, role: str, old: Function) -> bool:
        name, shape = self.roles[role]
        same_words = role != "search" or wording(self.version) == wording(self.before)
        if not same_words or len(old.parameters) != len(shape):
            return False
        seen = results_of(self.assignment, [(name, call.args) for call in old.calls], self.runner)
        return all(one.value == call.returns for one, call in zip(seen, old.calls))

    def function(self, role: str, seed: int) -> tuple[Function, list[Bug]]:
        """Keep a role's settings if the solution agrees with them, or else make them anew."""
        own, old_name = self.roles[role], getattr(self.before, role)
        old = next((f for f in self.assignment.functions if f.name == old_name), None)
        parameters = [parameter.arg for parameter in self.solution.functions[own.name].args.args]
        bugs = [
            Bug(own.name, bug.hint, re.sub(rf"\b{old_name}\b", own.name, bug.code))
            for bug in self.assignment.bugs
            if bug.function == old_name
        ]
        if old and self.still_fits(role, old):
            return old._replace(name=own.name), bugs
        about = ABOUT[role].format(**dict(zip(own.shape, parameters)))
        if "width" in own.shape:
            about += f" Each row has {parameters[own.shape.index('width')]} letters."
        if role == "search" and not self.version.absent:
            about += " An absent word has no line."
        calls = self.calls(role, "public", False) + self.calls(role, seed, True)
        if role == "search":
            bugs = search_bugs(self.version, own)
        elif own.shape != SHAPES[role][0]:
            bugs = []
        return Function(own.name, parameters, about, calls, 0), bugs

    def followed(self, wanted: set[str], seed: int) -> Assignment:
        """`wanted` names the functions that should be graded, where we know. Empty means any."""
        was = {getattr(self.before, role): own.name for role, own in self.roles.items()}
        wanted = {was.get(name, name) for name in wanted}
        spare = {role for role, own in self.roles.items() if wanted and own.name not in wanted}
        made = [self.function(r, seed) for r in self.roles if r not in spare or r == "search"]
        others = [f for f in self.assignment.functions if f.name not in [*was, *was.values()]]
        other_bugs = [bug for bug in self.assignment.bugs if bug.function not in was]
        return self.assignment._replace(
            version={key: getattr(self.version, key) for key in SETTINGS},
            functions=[function for function, _ in made] + others,
            bugs=[bug for _, bugs in made for bug in bugs] + other_bugs,
        )
