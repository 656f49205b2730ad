"""Make puzzles from a seed and a list of words."""

from __future__ import annotations

import re
from functools import cache
from pathlib import Path
from random import Random

from grader.grading.model.errors import GraderError
from grader.grading.source.files import read_text
from grader.grading.text import clip
from grader.grading.wordsearch.generator.board import Board
from grader.grading.wordsearch.generator.recipes import MAKERS, PuzzleMaker

MOST_CASES = 1000
MOST_WORDS = 100_000
SMALLEST = 3
ATTEMPTS = 200


def read_size(text: str | None, puzzle: str) -> tuple[int, int]:
    maker = MAKERS[puzzle]
    parts = re.fullmatch(r"\s*(\d{1,9})\s*[xX]\s*(\d{1,9})\s*", text or "{}x{}".format(*maker.size))
    if parts is None:
        raise GraderError(f"--size must look like 10x10, not {text}")
    width, height = int(parts[1]), int(parts[2])
    if not (min(width, height) >= SMALLEST and max(width, height) <= maker.largest):
        raise GraderError(f"--size must have sides from {SMALLEST} to {maker.largest} for {puzzle}")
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
    maker: PuzzleMaker, recipe: str, size: tuple[int, int], words: list[str], random: Random
) -> list[str]:
    for _ in range(ATTEMPTS):
        board = Board(*size, random.sample(words, min(len(words), 500)), random)
        maker.recipes[recipe](board, maker.directions)
        if not any(board.listed.values()):
            maker.recipes["one-word"](board, maker.directions)
        if any(board.listed.values()) and (grid := board.finish(maker.find)):
            return maker.write(grid, random.sample(list(board.listed), len(board.listed)))
    tried = clip(", ".join(board.listed or words), 400)
    raise GraderError(f"these words cannot each be hidden just once at this size: {tried}")


def make_inputs(
    puzzle: str,
    directions: list[str],
    seed: int | None,
    count: int | None = None,
    word_file: Path | None = None,
    size_text: str | None = None,
) -> dict[str, str]:
    """`directions` are those that count, where a version has its own."""
    maker, size = MAKERS[puzzle].following(directions), read_size(size_text, puzzle)
    words, recipes = read_words(word_file, puzzle, *size), list(maker.recipes)
    count = count or len(recipes)
    if count > MOST_CASES:
        raise GraderError(f"--count is past the limit of {MOST_CASES:,}")
    inputs = {}
    for number in range(count):
        recipe, random = recipes[number % len(recipes)], Random(f"{seed} {number}")
        lines = make_lines(maker, recipe, size, words, random)
        if recipe == "two-puzzles":
            lines += make_lines(maker, "false-frames", size, words, random)
        newline = "\r\n" if recipe == "crlf" else "\n"
        inputs[f"{number + 1:02}-{recipe}"] = newline.join(lines) + newline
    return inputs


@cache
def sample_inputs(puzzle: str, directions: tuple[str, ...], size: str) -> list[str]:
    """Return the same three puzzles for every student of a class."""
    return list(make_inputs(puzzle, list(directions), 0, 3, None, size).values())
