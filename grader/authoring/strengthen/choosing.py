"""Of thousands of inputs, keep the few and small ones that each show something new."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from grader.authoring.coverage import Coverage
from grader.authoring.mutants import Mutant, MutantRunner
from grader.authoring.strengthen.traits import traits_of
from grader.grading.inputs.exploring import Tried
from grader.grading.inputs.fresh import as_check
from grader.grading.inputs.pool import Pool
from grader.grading.inputs.targets import OBJECT, bare
from grader.grading.text import clip, counted

MOST_KEPT = 20
SHORTLIST = 400
LARGER = "a larger input, on which mistakes that cancel in small ones show"


class Kept(NamedTuple):
    tried: Tried
    reason: str


def boundaries_met(one: Tried, pool: Pool) -> Iterator[str]:
    for place, left, right in one.compared:
        line, is_threshold = pool.explorer.watched.comparisons[place]
        for value, fixed in ((left, right), (right, left)):
            constant = fixed in pool.explorer.constants and not isinstance(fixed, str)
            given = any(value == leaf for *_, leaf in pool.leaves(one.scenario[-1]))
            if is_threshold and constant and (given or fixed > 2) and abs(value - fixed) <= 1:
                side = "on" if value == fixed else "just above" if value > fixed else "just below"
                yield f"{side} the boundary of {fixed} on line {line}"
                break


def traits_met(one: Tried, pool: Pool) -> Iterator[str]:
    *earlier, last = one.scenario
    if pool.target.name:
        labels = pool.changers[last.name].known  # How a label is spelt makes no kind of input.
        args = {name: v for name, v in bare(last).args.items() if (name,) not in labels}
        yield from (f"with {trait}" for trait in traits_of(args))
        for name in sorted(last.args.keys() - args.keys() - {OBJECT}):
            uses = repr(list(args.values())).count(repr(last.args[name]))
            yield f"in which {name} is among the items {['never', 'once', 'often'][min(uses, 2)]}"
    if "." in last.name:
        before = [step.name.rpartition(".")[2] for step in earlier[-2:]]
        yield f"straight after {before[-1]}" if before else "on a new object"
        if len(before) == 2 and before[0] == before[1]:
            yield f"after {before[0]} twice"
    if one.outcome.kind == "raises":
        yield f"that raises {one.outcome.text}"


def shortlist(pool: Pool, inputs: list[Tried]) -> list[Tried]:
    """Return the smallest input for each way through the solution, and others at random."""
    smallest: dict[object, Tried] = {}
    for one in sorted(inputs, key=lambda one: one.size):
        features = [
            *traits_met(one, pool),
            *boundaries_met(one, pool),
            *sorted(pool.open_kinds(one)),
        ]
        for key in [(tuple(one.branches), frozenset(features)), *features]:
            smallest.setdefault(key, one)
    single = {one.key: one for key, one in smallest.items() if isinstance(key, str)}
    mixed = [*smallest.values()]
    others = pool.random.sample(mixed, min(len(mixed), SHORTLIST * 2 // 3))
    others += pool.random.sample(inputs, min(len(inputs), SHORTLIST))
    chosen = list((single | {one.key: one for one in others}).values())[:SHORTLIST]
    return sorted(chosen, key=lambda one: one.size)


class Chooser:
    def __init__(self, pool: Pool, inputs: list[Tried], earlier: list[Tried], room: int) -> None:
        """What the `earlier` inputs would show counts as shown, even if they have been deleted."""
        self.pool, self.earlier, self.room = pool, earlier, room
        done = {one.key for one in earlier}
        self.inputs = [one for one in inputs if one.key not in done]
        self.kept: list[Kept] = []

    @property
    def taken(self) -> list[Tried]:
        return [*self.earlier, *(one.tried for one in self.kept)]

    def keep(self, one: Tried, reason: str) -> bool:
        if len(self.kept) >= self.room:
            return False
        self.kept.append(Kept(one, reason))
        self.inputs.remove(one)
        return True

    def for_students(self, differing: Mapping[str, set[int]]) -> None:
        """`differing` holds, by input, the students whose programs differ from the solution."""
        done = set[int]().union(*(differing.get(one.key, ()) for one in self.taken))

        def gain(one: Tried) -> int:
            return len(differing.get(one.key, set()) - done)

        while (best := max(self.inputs, key=gain, default=None)) and gain(best):
            own = differing[best.key]
            if not self.keep(best, f"{counted(len(own), 'program')} with full marks got it wrong"):
                return
            done |= own

    def for_branches(self, coverage: Coverage) -> None:
        for one in list(self.inputs):
            reached = coverage.reached.union(*(other.branches for other in self.taken))
            new = [coverage.branches[number] for number in one.branches if number not in reached]
            if branch := next((branch for branch in new if branch.missed), None):
                place = f"line {branch.line} of {branch.file}"
                self.keep(one, f"the only check that takes this way at {place}")

    def within_reach(self, changes: list[Mutant]) -> list[Mutant]:
        explorer = self.pool.explorer
        branches = {explorer.watched.branches[n] for one in self.inputs for n in one.branches}
        entered = {explorer.solution.sources[b.file].function_at(b.line) for b in branches}
        return [change for change in changes if change.function in {*entered, ""}]

    def differences(self, changes: list[Mutant], inputs: list[Tried]) -> list[int]:
        """Return, for each mutant, the first input that tells it from the solution, or -1."""
        explorer = self.pool.explorer
        assignment = explorer.assignment.setting(values={"exact_types": False})
        checks = [as_check(one, self.pool.target, assignment) for one in inputs]
        tried = MutantRunner(assignment, checks, explorer.runner).distances(changes)
        return [next((i for i, far in (own or {}).items() if far), -1) for own in tried]

    def for_mutants(self, changes: list[Mutant]) -> list[Mutant]:
        """Return those that some input tells apart from the solution, kept or not."""
        changes, inputs = self.within_reach(changes), self.taken + self.inputs
        firsts = self.differences(changes, inputs)
        waiting = [(c, inputs[n]) for c, n in zip(changes, firsts) if n >= len(self.taken)]
        while waiting:
            (change, one), *waiting = waiting
            mutant = f"`{clip(change.text, 70)}` on line {change.edit.line}"
            if not self.keep(one, f"the only check that catches {mutant}"):
                break
            caught = self.differences([change for change, _ in waiting], [one])
            waiting = [pair for pair, first in zip(waiting, caught) if first < 0 and pair[1] != one]
        return [change for change, first in zip(changes, firsts) if first >= 0]

    def for_edges(self) -> None:
        """A student's program is not the solution, and has mistakes that no mutant of that has."""
        pool = self.pool
        shown = self.taken + ([] if pool.target.imagined else pool.examples)
        for features_of in (boundaries_met, traits_met):
            known = {feature for one in shown + self.taken for feature in features_of(one, pool)}
            for one in list(self.inputs):
                new = [feature for feature in features_of(one, pool) if feature not in known]
                if new and self.keep(one, f"the only check {new[0]}"):
                    known.update(new)
        if pool.target.name and not self.earlier:
            larger = self.inputs[len(self.inputs) // 2 :]
            for one in pool.random.sample(larger, min(3, len(larger))):
                self.keep(one, LARGER)
