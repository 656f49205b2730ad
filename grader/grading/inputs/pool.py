"""Grow a pool of inputs for one target. A right program that loses points is the worse fault."""

from __future__ import annotations

import ast
import math
from collections.abc import Iterator, Sequence
from functools import cached_property
from random import Random
from typing import Any

from grader.grading.inputs.aiming import Aimer, hits
from grader.grading.inputs.changes import Changer
from grader.grading.inputs.exploring import Explorer, Tried, WholeRun
from grader.grading.inputs.kinds import Kind, kinds_of
from grader.grading.inputs.shapes import Path, Scenario, Shapes, Step, is_sequence
from grader.grading.inputs.targets import OBJECT, Target, bare
from grader.grading.sandbox.values import agree
from grader.grading.source.parsing import constants_in, names_in

MOST_EARLIER = 5  # Calls before the last.
FIRST_ROUND = 100
PICKING = {"min", "max", "sorted", "sort", "most_common", "index", "find"}
REVERSED = Kind("tie", "the order of the items")
QUICK = 2000  # Trips round loops. A student's right program may take a hundred times as many.


def backwards(value: Any) -> Any:
    if isinstance(value, dict):
        return dict(reversed(value.items()))
    if isinstance(value, str):
        return " ".join(value.split(" ")[::-1])
    return value[::-1] if is_sequence(value) else value


def turned(scenario: Scenario) -> Scenario:
    *earlier, last = scenario
    return (*earlier, last._replace(args={name: backwards(v) for name, v in last.args.items()}))


def holds(rule: str, args: dict[str, Any]) -> bool:
    """A rule comes from the instructor's settings, and is given only plain values."""
    try:
        return bool(eval(rule.strip(), {"math": math, **args}))
    except NameError:  # It is about a parameter that this call leaves out.
        return True
    except Exception:
        return False


class Pool:
    def __init__(self, explorer: Explorer, target: Target, seed: int) -> None:
        self.explorer, self.target, self.random = explorer, target, Random(f"{seed} {target.name}")
        examples = explorer.tried(target, explorer.watched.program, target.examples)
        self.usual = [one.seen for one in examples if one.outcome.kind == "gives"]
        # An example may also raise for want of a mock, or of a step that we cannot repeat.
        raising = [one for one in examples if one.outcome.kind == "raises"]
        self.errors = {one.outcome for one in raising if one.outcome.text in target.errors}
        self.examples = [o for o in examples if o not in raising or o.outcome in self.errors]
        self.openings = {scenario[0].name for scenario in target.examples} | set(target.openings)
        self.changers: dict[str, Changer] = {}
        steps = [*(scenario[-1] for scenario in target.examples), *map(bare, target.others)]
        for name in dict.fromkeys(step.name for step in steps):
            own = [step.args for step in steps if step.name == name]
            shapes = Shapes(own)
            shown = {kind for args in own for kind in kinds_of(args, shapes)}
            self.changers[name] = Changer(shapes, shown, self.random)
            self.changers[name].fixed_lengths = not name
        self.note_comparisons()
        self.order_matters = self.mostly(self.depends_on_order(self.examples))
        assignment = explorer.assignment
        settings = assignment.function(target.name) if target.name else assignment.output
        self.accepted = {row["kind"] for row in settings.accepted}
        self.unshown: dict[str, set[Kind]] = {}  # For each input, its kinds that no example is of.
        self.known = {repr(scenario) for scenario in target.examples}
        self.fair = self.dependable(self.examples) if target.imagined else []
        self.count = 0  # The inputs tried.
        self.share = 1.0  # Of those that are asked for, how many to try.

    def mostly(self, truths: list[bool]) -> bool:
        """One of the instructor's examples is enough. One that we imagined may be a fluke."""
        return 3 * sum(truths) > len(truths) if self.target.imagined else any(truths)

    def depends_on_order(self, pool: Sequence[Tried]) -> list[bool]:
        if not self.target.name:
            return [False] * len(pool)
        scenarios = [turned(one.scenario) for one in pool]
        twins = self.explorer.tried(self.target, self.explorer.solution, scenarios)
        return [not agree(one.outcome, twin.outcome, 1e-9) for one, twin in zip(pool, twins)]

    @cached_property
    def may_tie(self) -> bool:
        """Only a solution that picks among its values can meet a tie."""
        solution, name = self.explorer.solution, self.target.name
        reached = {name, *solution.reached_from(name)} & solution.routines.keys()
        roots: list[ast.AST] = [solution.routines[own] for own in reached]
        nodes = [node for root in roots or [solution.main.tree] for node in ast.walk(root)]
        sides = [[n.left, *n.comparators] for n in nodes if isinstance(n, ast.Compare)]
        compared = [own for own in sides if not constants_in(own)]
        return bool(compared) or not PICKING.isdisjoint(names_in(nodes))

    def kinds_not_shown(self, one: Tried, depends_on_order: bool) -> set[Kind]:
        kinds = set()
        for step in one.scenario:
            changer = self.changers[step.name]
            own = kinds_of(step.args, changer.shapes) - changer.shown
            # Nothing is counted or looked for in a label, such as "abroad".
            own = {kind for kind in own if (kind.other,) not in changer.known}
            if step.name != self.target.name:
                own = {k._replace(subject=f"{k.subject} of {step.name}") for k in own}
            kinds |= own
        # A tie that comes with a first repeat, or with nothing to pick, needs no question.
        if not self.may_tie or any(kind.what == "repeats" for kind in kinds):
            kinds = {kind for kind in kinds if kind.what != "tie"}
        return kinds | {REVERSED} if depends_on_order and not self.order_matters else kinds

    def open_kinds(self, one: Tried) -> set[str]:
        return {kind.words for kind in self.unshown[one.key]}

    def is_graded(self, one: Tried) -> bool:
        return self.open_kinds(one) <= self.accepted

    def leaves(self, step: Step) -> Iterator[tuple[Path, Path, Any]]:
        return self.changers[step.name].shapes.leaves_of(step)

    def note_comparisons(self) -> None:
        """A file's name, or a word that the solution compares with others, is not free text."""
        files = sorted(self.explorer.assignment.given)
        for one in self.examples:
            for step in one.scenario:
                changer = self.changers[step.name]
                for path, _, value in self.leaves(step):
                    own = [(place, a, b) for place, a, b in one.compared if value in (a, b)]
                    changer.compared |= {path} if own else set()
                    words = [w for _, *pair in own for w in pair if w in self.explorer.constants]
                    words += [value] if value in files else []
                    if isinstance(value, str) and words and value not in ("", "\n"):
                        changer.known[path] = sorted({*changer.known.get(path, []), *words})

    def is_valid(self, scenario: Scenario) -> bool:
        if scenario[0].name not in self.openings:
            return False
        function = self.explorer.assignment.function
        rules = [(function(step.name).valid, step.args) for step in scenario if step.name]
        return all(holds(rule, args) for rule, args in rules if rule)

    def is_new(self, scenario: Scenario) -> bool:
        return repr(scenario) not in self.known and self.is_valid(scenario)

    def changed(self, step: Step) -> Step:
        changer, args, random = self.changers[step.name], dict(step.args), self.random
        for name in random.sample(list(args), min(len(args), random.choice([1, 1, 2, len(args)]))):
            args[name] = changer.changed((name,), args[name])
        numbers = [name for name, value in args.items() if type(value) is int]
        sized = [name for name, value in args.items() if type(value) in (list, tuple, str)]
        if step.name and sized and random.random() < 0.3:  # Lengths and indexes go together.
            length = len(args[random.choice(sized)])
            shown = {kind.what for kind in changer.shown}
            if numbers and not {"no index", "too many", "not the length"} <= shown:
                number = random.choice([length, length - 1, random.randint(0, length)])
                args[random.choice(numbers)] = number
            elif "uneven" not in shown:
                args |= {name: args[name][: min(len(args[own]) for own in sized)] for name in sized}
        return step._replace(args=args)

    def varied(self, scenario: Scenario) -> Scenario:
        *earlier, last = scenario
        kind = getattr(last.args.get(OBJECT), "name", None)
        others = [step for step in self.target.others if step.args[OBJECT].name == kind]
        if (others or earlier) and self.random.random() < 0.6:
            spare = self.random.choices(others, k=3) if others else []
            spare = [self.changed(bare(step)) for step in spare]
            earlier = self.changers[last.name].reshaped(earlier, spare)[:MOST_EARLIER]
        elif earlier and self.random.random() < 0.5:
            at = self.random.randrange(len(earlier))
            earlier[at] = self.changed(earlier[at])
        else:
            last = self.changed(last)
        return (*earlier, last)

    def is_like_the_examples(self, one: Tried) -> bool:
        if one.outcome.kind != "gives":
            return one.outcome in self.errors
        if one.trips > max([QUICK, *(example.trips for example in self.examples)]):
            return False
        seen, usual = one.seen, self.usual
        if not self.target.name:
            run, statuses = one.whole_run, {WholeRun(*own).status for own in usual}
            return bool(seen) and run.status in statuses and not run.unread
        nones = [at for at, value in enumerate(seen) if value is None]
        return all(any(own[at : at + 1] == [None] for own in usual) for at in nones)

    def dependable(self, pool: list[Tried]) -> list[Tried]:
        """Drop what depends on chance, on the order of a set or of calls, or on rounding.

        Note the kinds of the rest.
        """
        pool = [one for one in pool if all(step.name in self.changers for step in one.scenario)]
        explorer, tolerance = self.explorer, self.target.observables.loose_tolerance
        for seed in (1, 2):
            pool = pool[::-1]
            scenarios = [one.scenario for one in pool]
            pairs = zip(pool, explorer.tried(self.target, explorer.perturbed, scenarios, seed))
            pool = [one for one, again in pairs if agree(one.outcome, again.outcome, tolerance)]
        turning = [False] * len(pool) if self.order_matters else self.depends_on_order(pool)
        for one, depends in zip(pool, turning):
            self.unshown[one.key] = self.kinds_not_shown(one, depends)
        return pool

    def grow(self, count: int) -> None:
        parents = self.examples + [one for one in self.fair if len(self.open_kinds(one)) < 2]
        if not parents:
            return
        count = int(count * self.share) if self.count else min(count, FIRST_ROUND)
        aimer = Aimer(self.changers, self.explorer.constants, self.random)
        new = aimer.aimed(parents, count // 2, self.is_new)
        for _ in range(4 * count):
            if len(new) >= count:
                break
            among = self.random.choice([self.examples or parents, parents, parents])
            scenario = self.varied(self.random.choice(among).scenario)
            if self.is_new(scenario):
                new.setdefault(repr(scenario), (scenario, []))
        self.known |= new.keys()
        self.count += len(new)
        scenarios = [scenario for scenario, _ in new.values()]
        tried = self.explorer.tried(self.target, self.explorer.watched.program, scenarios)
        wasted = sum(one.outcome.kind not in ("gives", "raises") for one in tried)
        self.share = max(0.1, 1 - 4 * wasted / (len(tried) or 1))
        kept = []
        for one, (_, aims) in zip(tried, new.values()):
            on_target = not aims or any(hits(one, aim) for aim in aims)
            if on_target and self.is_like_the_examples(one):
                kept.append(one)
        self.fair += self.dependable(kept)
