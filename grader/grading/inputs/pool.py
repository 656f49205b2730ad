"""Grow a pool of inputs for one target. A right program that loses points is the worse fault."""

from __future__ import annotations

import ast
import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import compress
from random import Random
from typing import Any

from grader.grading.inputs.aiming import Aimer, hits
from grader.grading.inputs.changes import Changer
from grader.grading.inputs.exploring import Explorer, Tried
from grader.grading.inputs.shapes import Path, Scenario, Shapes, Step, is_sequence
from grader.grading.inputs.shared import ANY_ORDER, PICKS, Rule, keeps, shared_by
from grader.grading.inputs.targets import OBJECT, Target, bare
from grader.grading.sandbox.values import agree
from grader.grading.source.parsing import called_name, variables_in

MOST_EARLIER = 5  # Calls before the last.
FIRST_ROUND = 100
COMPARING = ("min", "max", "sorted", "abs")
# Two things that a program asks for are seldom related, unless their prompts say so.
BOUNDS = re.compile(r"\b(low|high|min|max|start|end|first|last|index|position|small|larg)")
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


def picks(one: Tried) -> bool:
    lists = [value for value in one.scenario[-1].args.values() if is_sequence(value)]
    return any(one.seen[:1] == [item] for items in lists for item in items)


class Pool:
    def __init__(self, explorer: Explorer, target: Target, random: Random) -> None:
        self.explorer, self.target, self.random = explorer, target, random
        self.examples = explorer.tried(target, explorer.watched.program, target.examples)
        self.answered = [one for one in self.examples if one.outcome.kind == "gives"]
        self.usual = [one.seen for one in self.answered]
        # An example may also raise for want of a mock, or of a step that we cannot repeat.
        raising = [one for one in self.examples if one.outcome.kind == "raises"]
        self.errors = {one.outcome for one in raising if one.outcome.text in target.errors}
        self.examples = [
            one for one in self.examples if one not in raising or one.outcome in self.errors
        ]
        self.openings = {scenario[0].name for scenario in target.examples} | set(target.openings)
        self.share = 1.0  # Of the inputs asked for. It falls while many give no answer.
        self.changers: dict[str, Changer] = {}
        self.rules: dict[str, list[Mapping[str, str]]] = {}
        steps = [*(scenario[-1] for scenario in target.examples), *map(bare, target.others)]
        for name in dict.fromkeys(step.name for step in steps):
            self.learn(name, [step.args for step in steps if step.name == name])
        self.note_comparisons()
        self.known = {repr(scenario) for scenario in target.examples}
        self.fair = self.steady(self.examples) if target.imagined else []
        self.count = 0  # Of the inputs that have been tried.

    def compared_parameters(self, name: str) -> set[frozenset[str]]:
        node, pairs = self.explorer.solution.routines.get(name), set[frozenset[str]]()
        for part in ast.walk(node or self.explorer.solution.main.tree):
            if isinstance(part, ast.Compare) or called_name(part) in COMPARING:
                names = variables_in(ast.walk(part), ast.Load)
                pairs |= {frozenset([one, other]) for one in names for other in names}
        return pairs

    def of_answers(self) -> Iterator[Rule]:
        """With ties, or with nothing to pick from, right programs may differ."""
        examples, share = self.answered, 0.7 if self.target.imagined else 1
        turnable = [one for one in examples if turned(one.scenario) != one.scenario]
        if (
            self.target.name
            and turnable
            and sum(self.same_if_turned(turnable)) >= share * len(turnable)
        ):
            yield Rule(ANY_ORDER, "the answer does not depend on the order of the items")
        if self.target.name and examples and all(map(picks, examples)):
            yield Rule(PICKS, "the answer is one of the items")

    def learn(self, name: str, examples: list[dict[str, Any]]) -> None:
        assignment, shapes = self.explorer.assignment, Shapes(examples)
        rules = []
        if not self.target.imagined:
            rules = shared_by(examples, shapes, self.compared_parameters(name))
        rules = [rule for rule in rules if name or rule.path or BOUNDS.search(rule.rule)]
        if name == self.target.name:
            rules += self.of_answers()
        stored = assignment.function(name).inferred if name else assignment.output.inferred
        if stored is None:
            stored = [{"rule": rule.rule, "means": rule.means} for rule in rules]
        self.rules[name] = list(stored)
        texts = [row["rule"] for row in self.rules[name]]
        relaxed = [rule.path for rule in rules if rule.kind == "sign" and rule.rule not in texts]
        self.changers[name] = Changer(
            shapes, [r for r in rules if r.rule in texts], relaxed, self.random
        )
        self.changers[name].fixed_lengths = not name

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
        for step in scenario:
            rules = [row["rule"] for row in self.rules[step.name]]
            if step.name and self.explorer.assignment.function(step.name).valid:
                rules.append(self.explorer.assignment.function(step.name).valid)
            if not keeps(rules, step.args, self.changers[step.name].shapes):
                return False
        return scenario[0].name in self.openings

    def is_new(self, scenario: Scenario) -> bool:
        return repr(scenario) not in self.known and self.is_valid(scenario)

    def changed(self, step: Step) -> Step:
        changer, args, random = self.changers[step.name], dict(step.args), self.random
        for name in random.sample(list(args), min(len(args), random.choice([1, 1, 2, len(args)]))):
            args[name] = changer.changed((name,), args[name])
        numbers = [name for name, value in args.items() if type(value) is int]
        sized = [
            name for name, value in args.items() if is_sequence(value) or isinstance(value, str)
        ]
        if step.name and sized and random.random() < 0.3:  # Lengths and indexes go together.
            length = len(args[random.choice(sized)])
            if numbers and any("len(" in rule.rule and not rule.path for rule in changer.rules):
                args[random.choice(numbers)] = random.choice(
                    [length, length - 1, random.randint(0, length)]
                )
            elif any(rule.rule.startswith("len(") and not rule.path for rule in changer.rules):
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
        if not self.target.name:  # Its status, and any input that it left unread.
            return any(seen[1::2] == [own[1], ""] for own in usual)
        if self.has(PICKS) and not picks(one):
            return False
        return all(
            v is not None or any(own[at : at + 1] == [None] for own in usual)
            for at, v in enumerate(seen)
        )

    def has(self, rule: str) -> bool:
        return any(row["rule"] == rule for row in self.rules[self.target.name])

    def same_if_turned(self, pool: Sequence[Tried]) -> list[bool]:
        twins = self.explorer.tried(
            self.target, self.explorer.solution, [turned(one.scenario) for one in pool]
        )
        return [agree(one.outcome, twin.outcome, 1e-9) for one, twin in zip(pool, twins)]

    def steady(self, pool: list[Tried]) -> list[Tried]:
        """Drop what depends on chance, on the order of a set or of calls, or on rounding."""
        explorer, tolerance = self.explorer, self.target.observables.tolerance
        for seed in (1, 2):
            pool = pool[::-1]
            again = explorer.tried(
                self.target, explorer.perturbed, [one.scenario for one in pool], seed
            )
            pool = [
                one
                for one, other in zip(pool, again)
                if agree(one.outcome, other.outcome, max(tolerance, 1e-6))
            ]
        return list(compress(pool, self.same_if_turned(pool))) if self.has(ANY_ORDER) else pool

    def grow(self, count: int) -> None:
        parents = self.examples + self.fair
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
        self.fair += self.steady(kept)
