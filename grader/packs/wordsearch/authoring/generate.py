"""`wsgrade generate`: puzzles from a seed, with answers from the assignment's own solution."""

from __future__ import annotations

import re
import secrets
from pathlib import Path
from random import Random
from typing import NamedTuple

from grader.authoring.folder import Folder, load_settings
from grader.authoring.solving import solve_all
from grader.grading.assignment import Assignment
from grader.grading.errors import GraderError
from grader.grading.files import read_text, write_atomically
from grader.grading.runner import Runner
from grader.packs.wordsearch.authoring.board import Board
from grader.packs.wordsearch.authoring.recipes import KINDS, Kind
from grader.text import clip, counted

MOST_CASES = 1000
MOST_WORDS = 100_000
SMALLEST = 3
ATTEMPTS = 200


class Order(NamedTuple):
    """What to generate. None asks for the default."""

    seed: int | None
    cases: int | None = None
    words: Path | None = None
    size: str | None = None


def fresh_seed() -> int:
    """Too many to try them all, so a student cannot make the hidden cases again."""
    return secrets.randbits(62)


def read_size(text: str | None, puzzle: str) -> tuple[int, int]:
    kind = KINDS[puzzle]
    parts = re.fullmatch(r"\s*(\d{1,9})\s*[xX]\s*(\d{1,9})\s*", text or "{}x{}".format(*kind.size))
    if parts is None:
        raise GraderError(f"--size must look like 10x10, not {text}")
    width, height = int(parts[1]), int(parts[2])
    if not (min(width, height) >= SMALLEST and max(width, height) <= kind.largest):
        raise GraderError(f"--size must have sides from {SMALLEST} to {kind.largest} for {puzzle}")
    if puzzle == "wordsearch" and width != height:
        raise GraderError(f"a wordsearch puzzle is square, and {text} is not")
    return width, height


def faults(word: str, puzzle: str, width: int, height: int) -> str:
    """Return why a word cannot be hidden, or nothing if it can."""
    if not word.isalpha():
        return "not one run of letters"
    if word == word[::-1]:
        return "palindromes, which would have two positions"
    if puzzle == "wordframe" and (len(word) % 2 or len(word) < 4):
        return "unable to fill a frame, which takes an even number of letters, four or more"
    longest = 2 * (width + height - 2) if puzzle == "wordframe" else max(width, height)
    return f"too long to fit in {width}x{height}" if len(word) > longest else ""


def read_words(file: Path | None, puzzle: str, width: int, height: int) -> list[str]:
    """Our own words are filtered to those that fit. An instructor is told of any that do not."""
    text = read_text(file or Path(__file__).with_name("words.txt")).upper().replace('"', "")
    entries = [entry.strip() for entry in re.split(r"[,;\t\n]", text) if entry.strip()]
    if file is None or len(entries) == 1:
        entries = " ".join(entries).split()
    elif puzzle == "wordgrid":  # There `ice cream` is one word.
        entries = [entry.replace(" ", "") for entry in entries]
    words = list(dict.fromkeys(entries))
    if len(words) > MOST_WORDS:
        raise GraderError(f"{file} is past the limit of {MOST_WORDS:,} words")
    sorted_out: dict[str, list[str]] = {}
    for word in words:
        sorted_out.setdefault(faults(word, puzzle, width, height), []).append(word)
    usable = sorted_out.pop("", [])
    if file and sorted_out:
        reasons = [f"{why}: {clip(', '.join(bad), 400)}" for why, bad in sorted_out.items()]
        raise GraderError(f"some words in {file} are {'; some are '.join(reasons)}")
    if not usable:
        raise GraderError(f"{file or 'our list'} has no words for a {width}x{height} puzzle")
    return usable


def make_lines(
    kind: Kind, recipe: str, size: tuple[int, int], words: list[str], random: Random
) -> list[str]:
    for _ in range(ATTEMPTS):
        board = Board(*size, random.sample(words, min(len(words), 500)), random)
        kind.recipes[recipe](board, kind.directions)
        if not any(board.listed.values()):
            kind.recipes["one-word"](board, kind.directions)
        if any(board.listed.values()) and (grid := board.finish(kind.find)):
            return kind.write(grid, random.sample(list(board.listed), len(board.listed)))
    tried = clip(", ".join(board.listed or words), 400)
    raise GraderError(f"these words cannot each be hidden just once at this size: {tried}")


def make_inputs(puzzle: str, order: Order) -> dict[str, str]:
    kind, size = KINDS[puzzle], read_size(order.size, puzzle)
    words, recipes = read_words(order.words, puzzle, *size), list(kind.recipes)
    count = order.cases or len(recipes)
    if count > MOST_CASES:
        raise GraderError(f"--count is past the limit of {MOST_CASES:,}")
    inputs = {}
    for number in range(count):
        recipe, random = recipes[number % len(recipes)], Random(f"{order.seed} {number}")
        lines = make_lines(kind, recipe, size, words, random)
        if recipe == "two-puzzles":
            lines += make_lines(kind, "false-frames", size, words, random)
        newline = "\r\n" if recipe == "crlf" else "\n"
        inputs[f"{number + 1:02}-{recipe}"] = newline.join(lines) + newline
    return inputs


def case_files(assignment: Assignment, order: Order, runner: Runner) -> dict[str, bytes]:
    inputs = make_inputs(assignment.puzzle, order)
    files = {f"{name}.in": text for name, text in inputs.items()}
    files |= {f"{name}.out": text for name, text in solve_all(assignment, inputs, runner).items()}
    return {name: text.encode() for name, text in files.items()}


def generate(name: str, out: Path, order: Order, runner: Runner) -> int:
    order = order._replace(seed=fresh_seed() if order.seed is None else order.seed)
    files = case_files(load_settings(Folder(name)), order, runner)
    for file, content in files.items():
        if (out / file).exists() and (out / file).read_bytes() != content:
            raise GraderError(f"{out / file} is already there: choose another folder, or remove it")
    for file, content in files.items():
        write_atomically(out / file, content)
    print(f"Wrote {counted(len(files) // 2, 'case')} to {out} (seed {order.seed}).")
    return 0
