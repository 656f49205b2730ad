"""Work out the checks that `wsgrade strengthen` adds. Nothing is written here."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import count
from random import Random
from typing import NamedTuple, TypeVar

from tqdm import tqdm

from grader.authoring.coverage import Coverage, changes_to
from grader.authoring.strengthen.annotations import annotated_functions, imagined_target
from grader.authoring.strengthen.choosing import MOST_KEPT, Chooser, Kept, shortlist
from grader.authoring.strengthen.in_class import Differing
from grader.authoring.strengthen.ledger import Added, Ledger
from grader.authoring.strengthen.new_checks import test_name, test_text, with_tests_added
from grader.authoring.strengthen.questions import Question
from grader.grading.inputs.exploring import OUR_CASES, Explorer, Tried
from grader.grading.inputs.layouts import case_of
from grader.grading.inputs.pool import Pool
from grader.grading.inputs.targets import MADE_BY_US, Target
from grader.grading.model.assignment import Assignment
from grader.grading.model.check import Case
from grader.grading.runner import Runner
from grader.grading.source.program import solution_of

ROUNDS, IN_A_ROUND = 5, 500
FOR_A_KIND = 2  # More checks, for each kind of input that is accepted.
Item = TypeVar("Item")


def with_progress(items: Sequence[Item], doing: str) -> Iterable[Item]:
    return tqdm(items, doing, disable=None, leave=False)


class Addition(NamedTuple):
    """The checks that are added for one target."""

    target: Target
    kept: Mapping[str, Kept]  # By the name of its check.


def why_not(target: Target) -> str:
    """Return what keeps a target from being varied, if anything does."""
    if not target.examples:
        return "no check gives it values that can be varied"
    if target.name and not target.observables.texts:
        return "its tests do not compare anything that a new check could"
    is_function = target.name and "." not in target.name
    if is_function and not any(script[-1].args for script in target.examples):
        return "it is given nothing that could be varied"
    return ""


def grown(explorer: Explorer, target: Target, seed: int) -> Pool:
    pool = Pool(explorer, target, seed)
    for _ in with_progress(range(ROUNDS), f"Trying inputs for {target.name or 'the program'}"):
        pool.grow(IN_A_ROUND)
    return pool


class Strengthener:
    def __init__(self, assignment: Assignment, coverage: Coverage, ledger: Ledger) -> None:
        self.assignment, self.ledger = assignment, ledger
        self.coverage = coverage._replace(reached=set(coverage.reached))
        self.missed = list(coverage.missed)

    def names_for(self, target: Target) -> tuple[Iterator[str], int]:
        """Return names that no check has had, and how many more checks there is room for."""
        ours = [case.name for case in self.assignment.cases if case.name.startswith(OUR_CASES)]
        names = (f"{OUR_CASES}{number}" for number in count(1))
        if target.name:
            tests = self.assignment.function(target.name).tests
            ours = [test.id.partition("::")[2] for test in tests if test.file == MADE_BY_US]
            names = (test_name(target, number) for number in count(1))
        written = re.findall(r"\w+", self.assignment.suites.get(MADE_BY_US, ""))
        used = {*ours, *written, *(one.check for one in self.ledger.added)}
        return (name for name in names if name not in used), MOST_KEPT - len(ours)

    def addition_for(
        self,
        pool: Pool,
        inputs: list[Tried],
        accepted: Sequence[Question],
        differing: Differing,
    ) -> Addition:
        """`accepted` are the questions that have just been answered with a yes."""
        explorer, target = pool.explorer, pool.target
        before = [one.scenario for one in self.ledger.added if one.scenario[-1].name == target.name]
        before = [own for own in before if all(step.name in pool.changers for step in own)]
        earlier = explorer.tried(target, explorer.watched.program, before)
        names, room = self.names_for(target)
        graded = [one for one in inputs if pool.is_graded(one)]
        chooser = Chooser(pool, graded, earlier, max(0, room) + FOR_A_KIND * len(accepted))
        for question in (question for question in accepted if question.smallest in chooser.inputs):
            chooser.keep(question.smallest, f"the smallest input for which {question.kind}")
        chooser.for_students(differing)
        chooser.for_branches(self.coverage)
        told_apart = chooser.for_mutants(self.missed)
        chooser.for_edges()
        self.coverage.reached.update(number for one in chooser.taken for number in one.branches)
        self.missed = [change for change in self.missed if change not in told_apart]
        return Addition(target, dict(zip(names, chooser.kept)))


def new_tests(additions: list[Addition], text: str, assignment: Assignment) -> str:
    tests = [
        test_text(name, one, target, assignment)
        for target, kept in additions
        for name, one in kept.items()
        if target.name
    ]
    return with_tests_added(text, tests, assignment) if tests else text


def new_cases(additions: list[Addition]) -> list[Case]:
    kept = (pair for target, own in additions if not target.name for pair in own.items())
    return [case_of(one.tried.scenario[0])._replace(name=name) for name, one in kept]


def entries_for(additions: list[Addition]) -> list[Added]:
    kept = (pair for addition in additions for pair in addition.kept.items())
    return [
        Added(name, one.reason, repr([tuple(step) for step in one.tried.scenario]))
        for name, one in kept
    ]


def from_annotations(assignment: Assignment, seed: int, runner: Runner) -> tuple[str, Ledger]:
    """Return a file of tests for a solution that has none."""
    solution = solution_of(assignment)
    assignment = assignment._replace(functions=annotated_functions(solution))
    explorer, changes = Explorer(assignment, runner), changes_to(assignment)
    coverage = Coverage(explorer.watched.branches, set(), changes, changes)
    targets = [
        imagined_target(function, solution, Random(seed)) for function in assignment.functions
    ]
    pools = [grown(explorer, target, seed) for target in targets if target]
    strengthener = Strengthener(assignment, coverage, Ledger())
    additions = [
        strengthener.addition_for(pool, shortlist(pool, pool.fair), [], {}) for pool in pools
    ]
    return new_tests(additions, "", assignment), Ledger(entries_for(additions))
