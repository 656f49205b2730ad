"""`wsgrade new`: an editable copy of an assignment, with hidden cases that nobody has seen."""

from __future__ import annotations

import re
from pathlib import Path

from grader.authoring.folder import Folder, load_settings
from grader.grading.errors import GraderError
from grader.grading.files import read_text, write_atomically
from grader.grading.runner import Runner
from grader.packs.wordsearch.authoring.generate import Order, case_files, fresh_seed


def with_seed(settings: str, seed: int) -> str:
    changed, count = re.subn(r"(?m)^seed\s*=\s*\S+", f"seed = {seed}", settings, count=1)
    return changed if count else f"seed = {seed}\n{settings}"


def new(name: str, target: Path, seed: int | None, runner: Runner) -> int:
    if target.exists() and (not target.is_dir() or any(target.iterdir())):
        raise GraderError(f"{target} is already there, and `new` never overwrites: choose another")
    folder, seed = Folder(name), fresh_seed() if seed is None else seed
    assignment = load_settings(folder)
    originals = {file: folder.path / file for file in ("handout.md", "bugs.toml")}
    for file in [assignment.program] + [assignment.tests.file] * assignment.has_tests:
        originals[f"solution/{file}"] = folder.solution / file
    for pair in folder.pairs():
        originals |= {f"public/{path.name}": path for path in pair[:2] if not pair.hidden}
    files = {file: path.read_bytes() for file, path in originals.items() if path.exists()}
    for file, content in case_files(assignment, Order(seed), runner).items():
        files[f"hidden/{file}"] = content
    # Written last, so that a folder with settings is a whole one.
    files["assignment.toml"] = with_seed(read_text(folder.settings), seed).encode()
    for file, content in files.items():
        write_atomically(target / file, content)
    print(f"Made {target}. Keep it private: it holds the solution and the hidden cases.")
    print("Edit assignment.toml and handout.md if you wish, then:")
    print(f"  wsgrade handout -a {target} --out handout.zip")
    print(f"  wsgrade gradescope -a {target} --out autograder.zip")
    return 0
