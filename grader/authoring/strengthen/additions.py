"""Work out the checks that `wsgrade strengthen` adds. Nothing is written here."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import count
from random import Random
from typing import NamedTuple, TypeVar

from tqdm import tqdm

from grader.authoring.holes import Holes, changes_to
from grader.authoring.strengthen.annotations import annotated_functions, imagined_target
from grader.authoring.strengthen.choosing import MOST_KEPT, Chooser, Kept, shortlist
from grader.authoring.strengthen.disagreement import Disagreement, disagreement
from grader.authoring.strengthen.ledger import Added, Ledger
from grader.authoring.strengthen.new_checks import test_name, test_text, with_tests_added
from grader.grading.inputs.exploring import OUR_CASES, Explorer
from grader.grading.inputs.layouts import case_of
from grader.grading.inputs.pool import Pool
from grader.grading.inputs.targets import MADE_BY_US, Target
from grader.grading.model.assignment import Assignment
from grader.grading.model.check import Case
from grader.grading.runner import Runner
from grader.grading.source.program import Program, solution_of

ROUNDS, IN_A_ROUND = 5, 500
Item = TypeVar("Item")


def with_progress(items: Sequence[Item], doing: str) -> Iterable[Item]:
    return tqdm(items, doing, disable=None, leave=False)


class Addition(NamedTuple):
    """What was found for one target."""

    target: Target
    tried: int = 0
    rules: Sequence[Mapping[str, str]] = ()
    kept: Mapping[str, Kept] = {}  # By the name of its check.
    in_class: Disagreement = Disagreement({}, [])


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


class Strengthener:
    def __init__(self, explorer: Explorer, holes: Holes, ledger: Ledger, seed: int) -> None:
        self.explorer, self.ledger, self.seed = explorer, ledger, seed
        self.assignment = explorer.assignment
        self.holes = holes._replace(reached=set(holes.reached))
        self.missed = list(holes.missed)

    def names_for(self, target: Target) -> tuple[Iterator[str], int]:
        """Return names that no check has had, and how many more checks there is room for."""
        if target.name:
            ours = [
                test.id.partition("::")[2]
                for test in self.assignment.function(target.name).tests
                if test.file == MADE_BY_US
            ]
            names = (test_name(target, number) for number in count(1))
        else:
            ours = [case.name for case in self.assignment.cases if case.name.startswith(OUR_CASES)]
            names = (f"{OUR_CASES}{number}" for number in count(1))
        used = {*ours, *(one.check for one in self.ledger.added)}
        return (name for name in names if name not in used), MOST_KEPT - len(ours)

    def addition_for(self, target: Target, programs: Sequence[Program] = ()) -> Addition:
        explorer = self.explorer
        pool = Pool(explorer, target, Random(f"{self.seed} {target.name}"))
        for _ in with_progress(range(ROUNDS), f"Trying inputs for {target.name or 'the program'}"):
            pool.grow(IN_A_ROUND)
        before = [one.scenario for one in self.ledger.added if one.scenario[-1].name == target.name]
        before = [
            scenario for scenario in before if all(step.name in pool.changers for step in scenario)
        ]
        earlier, inputs = explorer.tried(target, explorer.watched.program, before), shortlist(pool)
        in_class = disagreement(
            explorer,
            target,
            inputs + earlier,
            with_progress(programs, "Trying the class's programs"),
        )
        doubted = {one.key for one, *_ in in_class.doubtful}
        names, room = self.names_for(target)
        chooser = Chooser(pool, [one for one in inputs if one.key not in doubted], earlier, room)
        chooser.for_students(in_class.differing)
        chooser.for_branches(self.holes)
        told_apart = chooser.for_mutants(self.missed)
        chooser.for_edges()
        self.holes.reached.update(number for one in chooser.taken for number in one.branches)
        self.missed = [change for change in self.missed if change not in told_apart]
        kept = dict(zip(names, chooser.kept))
        return Addition(target, pool.count, pool.rules[target.name], kept, in_class)


def new_tests(additions: list[Addition], text: str, assignment: Assignment) -> str:
    tests = [
        test_text(name, kept, g.target, assignment)
        for g in additions
        if g.target.name
        for name, kept in g.kept.items()
    ]
    return with_tests_added(text, tests, assignment) if tests else text


def new_cases(additions: list[Addition]) -> list[Case]:
    kept = (
        pair for addition in additions if not addition.target.name for pair in addition.kept.items()
    )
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
    holes = Holes(explorer.watched.branches, set(), changes, changes)
    targets = [
        imagined_target(function, solution, Random(seed)) for function in assignment.functions
    ]
    additions = [
        Strengthener(explorer, holes, Ledger([], []), seed).addition_for(target)
        for target in targets
        if target
    ]
    return new_tests(additions, "", assignment), Ledger(entries_for(additions), [])
