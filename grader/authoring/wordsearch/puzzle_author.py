"""The word search pack's part in setting an assignment."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path
from random import Random

from grader.authoring.author import Author, Order, Render, kit_root
from grader.authoring.wordsearch.adapting import Follower, rules_kept
from grader.authoring.wordsearch.roles import OTHER_CALLS
from grader.grading.model.assignment import Assignment, Function
from grader.grading.model.check import Call, Case
from grader.grading.run.solution import results_of
from grader.grading.score.outputs import expected_of
from grader.grading.source.files import read_text
from grader.grading.source.program import solution_of
from grader.grading.text import clip, counted
from grader.grading.wordsearch.answers import filled, spelling, standard_line
from grader.grading.wordsearch.generator.inputs import make_inputs
from grader.grading.wordsearch.grid import DIAGONAL
from grader.grading.wordsearch.lookup import Lookup
from grader.grading.wordsearch.marking import READERS, Marks
from grader.grading.wordsearch.puzzle_pack import WordSearch

NO_PACK = "Leave out -a, to set it as any other assignment"
MOST_PROBLEMS = 5
ROUNDS_OF_CALLS = 4


class WordSearchAuthor(Author):
    generates = True

    @cached_property
    def pack(self) -> WordSearch:
        return WordSearch(self.assignment)

    @cached_property
    def follower(self) -> Follower:
        return Follower(self.assignment, self.pack.version, self.runner)

    def inputs(self, order: Order) -> dict[str, str]:
        return make_inputs(self.assignment.puzzle, list(self.pack.version.directions), *order)

    def answering(self) -> Assignment:
        """A beginner's model tries every cell, which is too slow for a large puzzle."""
        puzzle = self.assignment.puzzle
        if puzzle == "wordsearch":
            return self.assignment
        model = read_text(kit_root() / "assignments" / puzzle / "solution" / f"{puzzle}.py")
        if self.assignment.solution != model:
            return self.assignment
        return self.assignment._replace(solution=read_text(kit_root() / f"{puzzle}.py"))

    def followed(self, wanted: set[str], seed: int) -> Assignment:
        assignment = self.assignment
        if assignment.puzzle == "wordsearch":
            assignment = self.follower.followed(wanted, seed)
        return assignment._replace(rules=rules_kept(assignment.rules, solution_of(assignment)))

    def fresh_calls(self, function: Function, seed: int) -> list[Call]:
        if self.assignment.puzzle == "wordsearch":
            roles = [role for role, own in self.follower.roles.items() if own.name == function.name]
            return self.follower.calls(roles[0], seed, hidden=True) if roles else []
        random, make = Random(seed), OTHER_CALLS[self.assignment.puzzle]
        made = [call for _ in range(ROUNDS_OF_CALLS) for call in make(random)]
        public = sum(not call.hidden for call in function.calls)
        calls = [call for call in made if call[0] == function.name][: public + 2]
        answered = zip(calls, results_of(self.assignment, calls, self.runner))
        return [Call(args, seen.value, True) for (_, args), seen in answered if seen.plain]

    def unambiguous(self, given: str) -> str:
        """A word may gain a second position when more directions count. Take it off the list."""
        if self.assignment.puzzle != "wordsearch":
            return given
        for word, _ in self.repeated_words(given, set(self.pack.version.counted)):
            given = re.sub(rf" {re.escape(word)}(?=[ \n])|(?<=\n){re.escape(word)} ", "", given)
        return given

    def repeated_words(self, given: str, directions: set[str]) -> Iterator[tuple[str, int]]:
        for puzzle in READERS[self.assignment.puzzle].input(given):
            places = {word: len(puzzle.grid.matches(word, directions)) for word in puzzle.words}
            yield from ((word, count) for word, count in places.items() if count > 1)

    def marks_of(self, case: Case) -> Marks | None:
        verdict = self.pack.judge_output(case, expected_of(case), solution_of(self.assignment))
        marks: Marks | None = verdict.evidence
        return marks

    def describes(self, lookup: Lookup) -> bool:
        """Return whether the version's settings would give an expected line."""
        version, line, match = self.pack.version, lookup.expected_line, lookup.match
        possible = match.direction in version.counted if match else not lookup.expected.cell
        word = spelling(lookup.word, line)
        return possible and line == standard_line(lookup.expected, word, version)

    def odd_lines(self, marks: Marks) -> list[str]:
        """Return the result lines that the version does not describe."""
        return [clip(one.expected_line) for one in marks.lookups if not self.describes(one)]

    def reading_problems(self) -> Iterator[str]:
        for case in self.assignment.cases:
            marks = self.marks_of(case)
            if marks is None:
                other = self.pack.belongs_to(case.input)
                advice = f'set puzzle = "{other}"' if other else "correct `puzzle`, or leave it out"
                yield f"{case.name} cannot be read as a {self.assignment.puzzle} case: {advice}"
                continue
            odd = self.odd_lines(marks)
            if odd and self.assignment.version:
                advice = "correct it, or use --rewrite"
                yield f'[version] does not describe "{odd[0]}" in {case.name}: {advice}'

    def position_problems(self) -> Iterator[str]:
        """Where the settings do not say, the answers show whether a diagonal counts."""
        directions = set(self.pack.version.counted)
        for marks in filter(None, map(self.marks_of, self.assignment.cases)):
            directions |= {one.match.direction for one in marks.lookups if one.match}
        for case in self.assignment.cases:
            for word, places in self.repeated_words(case.input, directions):
                yield f"{word} has {places} positions in {case.name}"

    def unlearnt(self) -> Iterator[str]:
        for marks in filter(None, map(self.marks_of, self.assignment.cases)):
            for line in self.odd_lines(marks):
                yield f'result lines must have one form, with no padding: "{line}". {NO_PACK}'

    def conditions(self) -> dict[str, list[str]]:
        puzzle, cases = self.assignment.puzzle, counted(len(self.assignment.cases), "case")
        unread = list(self.reading_problems())
        conditions = {f"the answers of {cases} read as a {puzzle}'s": unread[:MOST_PROBLEMS]}
        # In the other two, the rules say what a word that is there twice does.
        as_diff = puzzle == "wordgrid" and self.assignment.output.all_or_nothing
        if not unread and (puzzle == "wordsearch" or as_diff):
            conditions[f"no word has two positions in {cases}"] = list(self.position_problems())
        return conditions

    def handout_parts(self, render: Render) -> dict[str, str]:
        template = Path(__file__).with_name("handout_fields.md")
        return render(template, version=self.pack.version, filled=filled, diagonals=DIAGONAL)
