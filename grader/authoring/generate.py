"""`wsgrade generate`: inputs from a seed, with answers from the assignment's own solution."""

import secrets
from pathlib import Path

from grader.authoring.author import Author, Order
from grader.authoring.cases import files_of
from grader.authoring.folder import Folder, load_settings
from grader.authoring.packs import author_for
from grader.authoring.pairs import Pair
from grader.grading.model.assignment import Assignment
from grader.grading.model.check import Case
from grader.grading.model.errors import GraderError
from grader.grading.run.solution import answered
from grader.grading.runner import Runner
from grader.grading.source.files import Files, read_text
from grader.grading.text import counted
from grader.writing_files import write_all


def fresh_seed() -> int:
    """Too many to try them all, so a student cannot make the hidden cases again."""
    return secrets.randbits(62)


def case_files(assignment: Assignment, inputs: dict[str, str], runner: Runner) -> Files:
    questions = [Case(name, given, "", False) for name, given in inputs.items()]
    return files_of(answered(assignment, questions, runner))


def generated_pairs(folder: Folder, author: Author) -> list[Pair]:
    """Return the hidden cases that the folder's seed made. The others were written by hand."""
    if not author.generates:
        return []
    made = set(author.inputs(Order(folder.seed)).values())
    hidden = [pair for pair in folder.pairs() if pair.hidden]
    return [pair for pair in hidden if folder.built_in or read_text(pair.input) in made]


def generate(name: str, out: Path, order: Order, runner: Runner) -> int:
    order = order._replace(seed=fresh_seed() if order.seed is None else order.seed)
    author = author_for(load_settings(Folder(name)), runner)
    files = case_files(author.answering(), author.inputs(order), runner)
    for file, content in files.items():
        if (out / file).exists() and (out / file).read_bytes() != content:
            raise GraderError(f"{out / file} is already there: choose another folder, or remove it")
    write_all(out, files)
    print(f"Wrote {counted(len(files) // 2, 'case')} to {out} (seed {order.seed}).")
    return 0
