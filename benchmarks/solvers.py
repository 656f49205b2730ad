"""The three model solutions, on large puzzles."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path
from random import Random
from string import ascii_lowercase

from benchmarks.timing import PEERS, ROOT, Command, environment, race, report, require
from grader.grading.wordsearch.grid import STEPS, border, line_from


def make_puzzle(side: int, count: int, frames: bool) -> tuple[list[str], list[str]]:
    """Return random rows and words. Half the words are read off the grid, and half are decoys."""
    random = Random(side)
    rows = ["".join(random.choices(ascii_lowercase, k=side)) for _ in range(side)]
    words: dict[str, None] = {}
    while len(words) < count:
        start = random.randrange(12, side - 12), random.randrange(12, side - 12)
        if frames:
            cells = border(start, random.randint(2, 5), random.randint(3, 5))
        else:
            cells = line_from(start, random.choice(list(STEPS)), random.randint(4, 12))
        letters = [rows[row][column] for row, column in cells]
        words[
            "".join(letters if len(words) % 2 else random.choices(ascii_lowercase, k=len(cells)))
        ] = None
    return rows, list(words)


def saved(path: Path, *lines: str) -> Path:
    path.write_text("\n".join(lines) + "\n")
    return path


def measure_wordsearch(python: Path) -> Iterator[bool]:
    ours = Command([python, "wordsearch.py"], stdin=ROOT / "tests_in/test1.in")
    times = race({"ours": ours, "bare": Command([python, "-c", "pass"])}, 101)
    require(times["ours"].printed == (ROOT / "tests_out/test1.out").read_text(), "test1 is solved")
    ratio = times["ours"].seconds / times["bare"].seconds
    measured = f"{times['ours'].seconds * 1000:.0f} ms, {ratio:.2f}x a bare interpreter"
    yield report("`wordsearch.py` on test1", measured, "at most 1.5x", ratio <= 1.5)


def measure_wordgrid(python: Path, work: Path) -> Iterator[bool]:
    rows, words = make_puzzle(1000, 100_000, frames=False)
    mixed = saved(work / "grid.in", "1000x1000", *rows, *words)
    runs_of_a = ["a" * length for length in range(1, 1001)]
    same = saved(work / "same.in", "1000x1000", *["a" * 1000] * 1000, *words[1000:], *runs_of_a)
    rust = environment("ahocorasick-rs") / "python"
    commands = {
        "ours": Command([python, "wordgrid.py"], stdin=mixed),
        "same": Command([python, "wordgrid.py"], stdin=same),
        "rust": Command([rust, PEERS / "with_ahocorasick.py"], stdin=mixed),
        "find": Command([python, PEERS / "with_str_find.py"], stdin=mixed),
    }
    ours, one_letter, peer, find = race(commands, 5, PYTHONPATH=str(ROOT)).values()
    require(ours.printed == peer.printed, "ahocorasick-rs gives the same output")
    faster, slower = float(find.printed) * len(words) / ours.seconds, ours.seconds / peer.seconds
    measured = (
        f"{ours.seconds:.1f} s, {ours.megabytes:.0f} MB: {faster:.0f}x faster than `str.find`"
    )
    measured += f", {slower:.1f}x the time of ahocorasick-rs"
    met = faster >= 50 and slower <= 5 and ours.megabytes < 400
    yield report(
        "`wordgrid.py`, 1000x1000, 100,000 words", measured, "50x; within 5x; under 400 MB", met
    )
    ratio = one_letter.seconds / ours.seconds
    measured = f"{one_letter.seconds:.1f} s, {one_letter.megabytes:.0f} MB: {ratio:.1f}x that time"
    yield report("the same, on one repeated letter", measured, "within 10x", ratio <= 10)


def measure_wordframe(python: Path, work: Path) -> Iterator[bool]:
    rows, words = make_puzzle(150, 2000, frames=True)
    puzzle = saved(work / "frame.in", *rows, str(len(words)), *words)
    scripts = ["wordframe.py", str(PEERS / "with_every_rectangle.py")]
    commands = {script: Command([python, script], stdin=puzzle) for script in scripts}
    ours, slow = race(commands, 5, PYTHONPATH=str(ROOT)).values()
    require(900 <= ours.printed.count("not found") <= 1000, "the hidden half is found")
    faster = float(slow.printed) * len(words) / ours.seconds
    measured = f"{ours.seconds:.2f} s, {faster:.0f}x faster than trying every rectangle"
    yield report("`wordframe.py`, 150x150, 2,000 words", measured, "at least 20x", faster >= 20)


def measure(kit: Path, work: Path) -> Iterator[bool]:
    yield from measure_wordsearch(kit / "python")
    yield from measure_wordgrid(kit / "python", work)
    yield from measure_wordframe(kit / "python", work)
