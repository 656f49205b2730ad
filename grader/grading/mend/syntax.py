"""Mend the lines that Python cannot read where each has one plain reading, or leave them out."""

from __future__ import annotations

import ast
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from grader.grading.mend import guesses
from grader.grading.mend.guesses import HEADER
from grader.grading.mend.newer import is_newer, respelled
from grader.grading.mend.plausibility import Style
from grader.grading.mend.reading import (
    alone,
    blocks,
    code_of,
    error_line,
    has_code,
    is_unbalanced,
    tree_of,
)
from grader.grading.mend.slip import NEWER, UNMENDED, Mending, Slip, blanking
from grader.grading.source.edit import Edit, indent_of
from grader.grading.source.parsing import lines_of_node

MOST_MENDS = 200
LONGEST_LINE = 250
MOST_READ = 1_500_000  # Lines compiled for one file, over all guesses.
CLEARLY_BETTER = 0.15
MERGE_MARKER = re.compile(r"<{7}|={7}|>{7}")
# It has no *args, which a ban on tuples would cover.
STUB = "def {}(a=0, b=0, c=0, d=0, e=0, f=0, g=0, h=0, **named): raise SyntaxError"
MOST_LINES_DROPPED = 100


class Reading(NamedTuple):
    oddness: float
    meaning: str  # The same for two guesses that give the same code.
    guess: Edit


def meaning_of(guess: Edit) -> str:
    """For a guess after which the block still cannot be read as a whole."""
    if guess.kind == "indentation":
        return repr(guess[:3])
    trees = [ast.dump(own) for line in guess.lines if (own := alone(line))]
    return repr((guess.first, trees, code_of(guess.lines[0])[:1]))


def suspects(lines: Sequence[str], error: int) -> list[int]:
    """Python may notice a slip some lines late, or blame the bracket that it failed to close."""
    code = [number for number, line in enumerate(lines, 1) if has_code(line)]
    before = [number for number in code if number <= error]
    unbalanced = [n for n in code if is_unbalanced(lines[n - 1])]
    nearest = sorted(unbalanced, key=lambda number: abs(number - error))[:3]
    unreadable = [number for number in before if not alone(lines[number - 1])]
    after = [number for number in code if number > error][:1]
    found = dict.fromkeys([*before[:-4:-1], *unreadable[-2:], *nearest, *after])
    return [number for number in found if len(lines[number - 1]) <= LONGEST_LINE]


class BlockMender:
    """Finds the next mend in one top-level block."""

    def __init__(self, file: Sequence[str], block: range, allowance: int) -> None:
        self.file, self.offset, self.allowance = file, block.start, allowance
        self.lines = list(file[block.start : block.stop])
        self.error = error_line(self.lines)
        self.suspects = suspects(self.lines, self.error)
        self.unreadable = [number for number in self.suspects if not alone(self.lines[number - 1])]
        self.styles: dict[int, Style] = {}

    def style(self, number: int) -> Style:
        if number not in self.styles:
            index = self.offset + number - 1
            self.styles[number] = Style([*self.file[:index], *self.file[index + 1 :]])
        return self.styles[number]

    def error_after(self, guess: Edit) -> int:
        self.allowance -= len(self.lines)
        return error_line(guess.applied(self.lines)) if self.allowance > 0 else self.error

    def whole_line_guesses(self) -> Iterator[Edit]:
        for number in self.suspects:
            yield from guesses.indentation_guesses(self.lines, number)
            yield from guesses.empty_block_guesses(self.lines, number)
            yield from guesses.break_guesses(self.lines, number)

    def character_guesses(self, numbers: list[int], by_itself: bool) -> Iterator[Edit]:
        for number in numbers:
            for guess in guesses.line_guesses(self.lines, number, self.style(number).known):
                self.allowance -= 1
                if bool(alone(guess.lines[0])) == by_itself or number not in self.unreadable:
                    yield guess

    def reading(self, guess: Edit, finishes: bool) -> Reading:
        """Oddness is counted from that of the line as it was, where that could be read."""
        lines, old = guess.applied(self.lines), self.lines[guess.first - 1]
        tree, style = tree_of(lines) if finishes else None, self.style(guess.first)
        oddness = guess.cost
        for line, sign in [*((new, 1) for new in guess.lines), (old, -1)]:
            if own := alone(line):
                oddness += sign * style.oddness(line, own)
            elif tree and sign > 0 and guess.kind != "indentation":
                oddness += style.oddness(line, statement_at(tree, guess.first))
        return Reading(oddness, ast.dump(tree) if tree else meaning_of(guess), guess)

    def gets_further(self, guess: Edit, error: int) -> bool:
        if guess.first in self.unreadable:
            return all(map(alone, guess.lines)) and error not in (guess.first, self.error)
        beyond = error > max(self.error, guess.last + 1)
        return beyond and guess.kind in ("indentation", "empty block")

    def readings(self) -> list[Reading]:
        """Try the quick guesses first. The rest are for a statement of several lines."""
        quick = [*self.whole_line_guesses(), *self.character_guesses(self.unreadable, True)]
        errors = [(guess, self.error_after(guess)) for guess in quick]
        if found := [self.reading(guess, True) for guess, error in errors if not error]:
            return found
        further = [self.reading(g, False) for g, error in errors if self.gets_further(g, error)]
        if any(reading.guess.cost < 0.5 for reading in further):
            return further
        slow = self.character_guesses(self.suspects, False)
        found = [self.reading(guess, True) for guess in slow if not self.error_after(guess)]
        return found or further

    def best(self) -> Edit | None:
        if any(map(MERGE_MARKER.match, self.lines)):
            return None
        for number in self.unreadable:
            if line := respelled(self.lines[number - 1]):
                return Edit(number, number, (line,), NEWER, 0)
            if is_newer(self.lines[number - 1]):
                return None
        readings = sorted(self.readings(), key=lambda reading: reading.oddness)
        if not readings or self.allowance <= 0:
            return None
        rivals = {r.meaning for r in readings if r.oddness < readings[0].oddness + CLEARLY_BETTER}
        return readings[0].guess if len(rivals) == 1 else None


def statement_at(tree: ast.Module, line: int) -> ast.stmt | ast.Module:
    statements = [n for n in ast.walk(tree) if isinstance(n, ast.stmt) and line in lines_of_node(n)]
    return statements[-1] if statements else tree


def mend_syntax(mending: Mending, most_slips: int) -> None:
    """Mend each block in turn, as far as it can be, stopping once there are too many slips."""
    allowance, given_up = MOST_READ, set()
    for _ in range(MOST_MENDS):
        lines = mending.draft.lines
        if not error_line(lines) or len(mending.charged) > most_slips or allowance <= 0:
            return
        waiting = (b for b in blocks(lines) if mending.draft.origin(b.start + 1) not in given_up)
        block = next((b for b in waiting if error_line(lines[b.start : b.stop])), None)
        if block is None:
            return
        mender = BlockMender(lines, block, allowance - 5 * len(lines))
        guess, allowance = mender.best(), mender.allowance
        if guess:
            first, last = block.start + guess.first, block.start + guess.last
            mending.change(Edit(first, last, guess.lines, guess.kind))
        else:
            given_up.add(mending.draft.origin(block.start + 1))


def function_length(lines: Sequence[str]) -> int:
    """Return how many lines a block's function has, without the loose lines that may follow it."""
    length = 1
    for number, line in enumerate(lines[1:], 2):
        if re.match(r"\w", line) and not error_line(lines[: number - 1]):
            break
        if has_code(line) and (indent_of(line) or line.startswith(">>>>>>>")):
            length = number
    return length


def leave_out(mending: Mending, span: range, error: int, first: str = "", name: str = "") -> None:
    """Blank the lines with these indexes, all but the first, and note the slip at line `error`."""
    line, text = mending.draft.origin(error), mending.draft.lines[error - 1]
    newer = any(map(is_newer, mending.draft.lines[span.start : span.stop]))
    mending.draft = mending.draft.edited(blanking(span.start + 1, span.stop, first))
    for index, slip in enumerate(mending.slips):
        if slip.kind == UNMENDED and not slip.name and not name:  # All loose lines are one slip.
            mending.slips[index] = slip._replace(lines=[*slip.lines, line])
            return
    kind = NEWER if newer else UNMENDED
    mending.slips.append(Slip(mending.file, kind, [line], text, "", name, left_out=True))


def drop_lines(mending: Mending) -> None:
    """Take out each line that Python complains of, until it has no complaint."""
    for _ in range(MOST_LINES_DROPPED):
        lines = mending.draft.lines
        error = error_line(lines)
        if not error:
            return
        # An unclosed bracket may be noticed only on the line after it.
        code = [number for number in range(error, 0, -1) if has_code(lines[number - 1])] or [error]
        number = next((n for n in code[:2] if is_unbalanced(lines[n - 1])), code[0])
        line, following = lines[number - 1], next(filter(has_code, lines[number:]), "")
        opens_block = HEADER.match(line) and len(indent_of(following)) > len(indent_of(line))
        filler = indent_of(line) + ("if True:" if opens_block else "pass")
        tried = line.strip() in ("pass", "if True:")
        leave_out(mending, range(number - 1, number), number, "" if tried else filler)


def drop_functions(mending: Mending) -> None:
    """Put a stub in place of each function that does not compile by itself."""
    for block in blocks(mending.draft.lines):
        lines = mending.draft.lines[block.start : block.stop]
        name = re.match(r"def +([^\W\d]\w*)", lines[0])
        length = function_length(lines)
        if name and (error := error_line(lines[:length])):
            span = range(block.start, block.start + length)
            leave_out(mending, span, block.start + error, STUB.format(name[1]), name[1])
    drop_lines(mending)


def mend_again(mending: Mending, line: int) -> None:
    """The + that we put in has crashed. Between the values of a print, a comma was meant."""
    for index, slip in enumerate(mending.slips):
        if slip.kind == "operator" and mending.draft.origin(line) in slip.lines:
            written = mending.original.lines[mending.draft.origin(line) - 1]
            commas = guesses.in_code(written, guesses.BESIDE_A_STRING, ", ")
            if "print(" in written and alone(commas):
                mending.draft = mending.draft.edited(Edit(line, line, [commas]))
                mending.slips[index] = slip._replace(kind="comma", after=commas)
