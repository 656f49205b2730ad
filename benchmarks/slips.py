"""python3 -m benchmarks.slips [FOLDER] [COUNT]: what one damaged character costs a right program.

FOLDER holds a right word search and its tests. Each trial deletes, adds or changes one character
of the program, chosen at random, and is kept if the program then no longer compiles.
"""

from __future__ import annotations

import string
import sys
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from itertools import islice
from pathlib import Path
from random import Random

from benchmarks.repairs import share
from benchmarks.timing import ROOT
from grader.authoring.folder import load
from grader.grading.grade import grade
from grader.grading.model.assignment import Assignment
from grader.grading.runner import Runner
from grader.grading.source.source import Source
from grader.grading.submission import Submission, read_submission

KEYS = string.ascii_lowercase + string.digits + string.punctuation + " "
WAYS = ["deleted", "added", "changed"]


def damaged(text: str, way: str) -> Iterator[str]:
    random = Random(way)
    while True:
        at, key = random.randrange(len(text)), random.choice(KEYS)
        middle = {"deleted": "", "added": key + text[at], "changed": key}[way]
        copy = text[:at] + middle + text[at + 1 :]
        if Source("damaged.py", copy.encode()).error:
            yield copy


def score(assignment: Assignment, submission: Submission, text: str) -> float:
    files = submission.files | {assignment.program: text.encode()}
    with Runner() as runner:
        return grade(assignment, submission._replace(files=files), runner, search=False).total()[0]


def main() -> None:
    folder = sys.argv[1] if sys.argv[1:] else ROOT / "examples/right"
    count = int(sys.argv[2]) if sys.argv[2:] else 100
    assignment = load("wordsearch")
    submission = read_submission(Path(folder), assignment)
    text = submission.files[assignment.program].decode()
    grader = partial(score, assignment, submission)
    clean = grader(text)
    with ProcessPoolExecutor() as pool:
        for way in WAYS:
            scores = list(pool.map(grader, islice(damaged(text, way), count)))
            print(
                f"{way}, and losing 10 points or fewer:",
                share(sum(s >= clean - 10 for s in scores), count),
            )


if __name__ == "__main__":
    main()
