"""Work out the checks that `wsgrade strengthen` adds. Nothing is written here."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import count
from random import Random
from typing import NamedTuple, TypeVar

from tqdm import tqdm

from grader.authoring.holes import Holes, changes_to
from grader.authoring.strengthen.annotations import annotated_functions, imagined_topic
from grader.authoring.strengthen.choosing import MOST_KEPT, Chooser, Kept, shortlist
from grader.authoring.strengthen.disagreement import Disagreement, disagreement
from grader.authoring.strengthen.ledger import Added, Ledger
from grader.authoring.strengthen.new_checks import test_name, test_text, with_tests_added
from grader.grading.inputs.exploring import OUR_CASES, Explorer
from grader.grading.inputs.layouts import case_of
from grader.grading.inputs.pool import Pool
from grader.grading.inputs.topics import MADE_BY_US, Topic
from grader.grading.model.assignment import Assignment
from grader.grading.model.check import Case
from grader.grading.runner import Runner
from grader.grading.source.program import Program, solution_of

ROUNDS, IN_A_ROUND = 5, 500
Item = TypeVar("Item")


def with_progress(items: Sequence[Item], doing: str) -> Iterable[Item]:
    return tqdm(items, doing, disable=None, leave=False)


class Gain(NamedTuple):
    """What was found for one topic."""

    topic: Topic
    tried: int = 0
    rules: Sequence[Mapping[str, str]] = ()
    kept: Mapping[str, Kept] = {}  # By the name of its check.
    in_class: Disagreement = Disagreement({}, [])


def why_not(topic: Topic) -> str:
    """Return what keeps a topic from being varied, if anything does."""
    if not topic.examples:
        return "no check gives it values that can be varied"
    if topic.name and not topic.views.texts:
        return "its tests do not compare anything that a new check could"
    is_function = topic.name and "." not in topic.name
    if is_function and not any(script[-1].args for script in topic.examples):
        return "it is given nothing that could be varied"
    return ""


class Strengthener:
    def __init__(self, explorer: Explorer, holes: Holes, ledger: Ledger, seed: int) -> None:
        self.explorer, self.ledger, self.seed = explorer, ledger, seed
        self.assignment = explorer.assignment
        self.holes = holes._replace(reached=set(holes.reached))
        self.missed = list(holes.missed)

    def names_for(self, topic: Topic) -> tuple[Iterator[str], int]:
        """Return names that no check has had, and how many more checks there is room for."""
        if topic.name:
            ours = [
                test.id.partition("::")[2]
                for test in self.assignment.function(topic.name).tests
                if test.file == MADE_BY_US
            ]
            names = (test_name(topic, number) for number in count(1))
        else:
            ours = [case.name for case in self.assignment.cases if case.name.startswith(OUR_CASES)]
            names = (f"{OUR_CASES}{number}" for number in count(1))
        used = {*ours, *(one.check for one in self.ledger.added)}
        return (name for name in names if name not in used), MOST_KEPT - len(ours)

    def gain_for(self, topic: Topic, programs: Sequence[Program] = ()) -> Gain:
        explorer = self.explorer
        pool = Pool(explorer, topic, Random(f"{self.seed} {topic.name}"))
        for _ in with_progress(range(ROUNDS), f"Trying inputs for {topic.name or 'the program'}"):
            pool.grow(IN_A_ROUND)
        before = [one.scenario for one in self.ledger.added if one.scenario[-1].name == topic.name]
        before = [
            scenario for scenario in before if all(step.name in pool.changers for step in scenario)
        ]
        earlier, inputs = explorer.tried(topic, explorer.watched.program, before), shortlist(pool)
        in_class = disagreement(
            explorer,
            topic,
            inputs + earlier,
            with_progress(programs, "Trying the class's programs"),
        )
        doubted = {one.key for one, *_ in in_class.doubtful}
        names, room = self.names_for(topic)
        chooser = Chooser(pool, [one for one in inputs if one.key not in doubted], earlier, room)
        chooser.for_students(in_class.differing)
        chooser.for_branches(self.holes)
        told_apart = chooser.for_mutants(self.missed)
        chooser.for_edges()
        self.holes.reached.update(number for one in chooser.taken for number in one.branches)
        self.missed = [change for change in self.missed if change not in told_apart]
        kept = dict(zip(names, chooser.kept))
        return Gain(topic, pool.count, pool.rules[topic.name], kept, in_class)


def new_tests(gains: list[Gain], text: str, assignment: Assignment) -> str:
    tests = [
        test_text(name, kept, g.topic, assignment)
        for g in gains
        if g.topic.name
        for name, kept in g.kept.items()
    ]
    return with_tests_added(text, tests, assignment) if tests else text


def new_cases(gains: list[Gain]) -> list[Case]:
    kept = (pair for gain in gains if not gain.topic.name for pair in gain.kept.items())
    return [case_of(one.tried.scenario[0])._replace(name=name) for name, one in kept]


def entries_for(gains: list[Gain]) -> list[Added]:
    kept = (pair for gain in gains for pair in gain.kept.items())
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
    topics = [imagined_topic(function, solution, Random(seed)) for function in assignment.functions]
    gains = [
        Strengthener(explorer, holes, Ledger([], []), seed).gain_for(topic)
        for topic in topics
        if topic
    ]
    return new_tests(gains, "", assignment), Ledger(entries_for(gains), [])
