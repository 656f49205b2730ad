"""`wsgrade verify --rewrite`: record everything that follows from the solution anew."""

from __future__ import annotations

from pathlib import Path

from grader.authoring.folder import OURS, Folder, load_settings
from grader.authoring.generate import generated_pairs
from grader.authoring.recording import follow
from grader.authoring.toml_editing import toml
from grader.authoring.writing import updated_bugs, updated_settings, written
from grader.model.assignment import Assignment
from grader.packs import author_for
from grader.packs.author import Order
from grader.run.runner import Runner
from grader.run.solution import solve_all
from grader.source.files import read_text, unused, write_atomically
from grader.text import counted


def renewed_inputs(
    folder: Folder, before: Assignment, after: Assignment, runner: Runner
) -> dict[Path, str]:
    """Return the inputs that change with the version. Only those that we wrote are touched."""
    old, new = author_for(before, runner), author_for(after, runner)
    if not new.generates or folder.built_in:
        return {}
    ours = {read_text(pair.input) for pair in Folder(OURS + after.puzzle).pairs()}
    own = {pair.input: read_text(pair.input) for pair in folder.pairs()}
    inputs = {path: new.unambiguous(given) for path, given in own.items() if given in ours}
    made = {pair.input for pair in generated_pairs(folder, old)}
    fresh = new.inputs(Order(folder.seed))
    if made and fresh != old.inputs(Order(folder.seed)):
        paths = {folder.path / "hidden" / f"{name}.in": given for name, given in fresh.items()}
        inputs |= {path: given for path, given in paths.items() if path in made or path not in own}
    return inputs


def rewrite(name: str, runner: Runner) -> None:
    """Nothing is written unless the solution answers everything."""
    folder = Folder(name)
    before = load_settings(folder)
    after = follow(before, folder.seed, runner)
    texts = renewed_inputs(folder, before, after, runner)
    answer_files = {pair.input: pair.output for pair in folder.pairs()}
    inputs = {path: read_text(path) for path in answer_files} | texts
    outputs = solve_all(after, {str(path): given for path, given in inputs.items()}, runner)
    for path in inputs:
        texts[answer_files.get(path, path.with_suffix(".out"))] = outputs[str(path)]
    if after.bugs and sorted(after.bugs) != sorted(before.bugs):
        bugs = folder.path / "bugs.toml"
        texts[bugs] = updated_bugs(after.bugs, read_text(bugs))
    if toml(written(after)) != toml(written(before)):
        texts[folder.settings] = updated_settings(read_text(folder.settings), before, after)

    changed = [path for path, text in texts.items() if not path.exists() or read_text(path) != text]
    for path in changed:
        if path.suffix == ".toml":  # These hold the instructor's own work too.
            write_atomically(unused(path, "{stem}{suffix}.old{number}"), path.read_bytes())
        write_atomically(path, texts[path].encode())
    rewritten = sum(path.suffix.lower() == ".out" for path in changed)
    print(f"Rewrote {rewritten} of {counted(len(inputs), '.out file')}.")
    for path in (path for path in changed if path.suffix == ".toml"):
        print(f"Brought {path.name} into line with the solution. The old one is kept beside it.")
    if after.puzzle and changed and (folder.path / "handout.md").exists():
        print("Read handout.md again: only what is in {{braces}} follows by itself.")
