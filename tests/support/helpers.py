"""Drive the commands, in this process unless the process is the point. Children are real."""

import atexit
import contextlib
import csv
import fcntl
import functools
import hashlib
import io
import json
import os
import shutil
import subprocess
import sys
import zipfile
from contextlib import redirect_stderr, redirect_stdout
from pathlib import Path
from unittest import mock

import pytest

from grader import cli
from grader.authoring.folder import load
from grader.grading import grade as grading
from grader.grading.model.result import to_dict
from grader.grading.runner import Runner
from grader.grading.source.archives import Entry
from grader.grading.source.program import Program
from grader.grading.submission import locate

from support.mistakes import SOLUTIONS, THOROUGH, edited

ROOT = Path(__file__).resolve().parents[2]
WSGRADE = [sys.executable, "-m", "grader"]
ENVIRONMENT = {**os.environ, "PYTHONPATH": str(ROOT), "PYTHONDONTWRITEBYTECODE": ""}
BARE_PYTHON = [sys.executable, "-S"]  # With nothing installed.
LINUX_ONLY = pytest.mark.skipif(sys.platform != "linux", reason="needs Linux")


def as_process(*arguments, cwd=ROOT, **variables):
    command, environment = [*WSGRADE, *map(str, arguments)], ENVIRONMENT | variables
    return subprocess.run(
        command, cwd=cwd, env=environment, capture_output=True, encoding="utf-8", timeout=600
    )


def in_process(*arguments, cwd=ROOT):
    out, err = io.StringIO(), io.StringIO()
    runner = mock.patch.object(cli, "Runner", lambda: contextlib.nullcontext(shared_runner()))
    with runner, contextlib.chdir(cwd), redirect_stdout(out), redirect_stderr(err):
        status = cli.main(list(map(str, arguments)))
    return subprocess.CompletedProcess(arguments, status, out.getvalue(), err.getvalue())


def wsgrade(*arguments, cwd=ROOT, process=False, **variables):
    """Only a process of its own can have other environment variables."""
    done = (as_process if process or variables else in_process)(*arguments, cwd=cwd, **variables)
    assert "Traceback" not in done.stderr
    assert "a fault in the grader" not in done.stderr
    return done


def refusal(*arguments):
    """Return the one line with which a command refuses to work."""
    done = wsgrade(*arguments)
    assert done.returncode == 2, done.stdout
    assert len(done.stderr.splitlines()) == 1
    return done.stderr


def check(path, *arguments, search=False, **options):
    done = wsgrade("check", path, "--json", *arguments, *[] if search else ["--quick"], **options)
    assert done.returncode in (0, 1), done.stderr
    result = json.loads(done.stdout)
    assert (done.returncode == 0) == (result["score"] == result["max_score"])
    return result


@functools.cache
def built_in(name):
    return load(name)


@functools.cache
def shared_runner():
    """Each run is still a fresh child. Only the worker that forks them is kept."""
    runner = Runner().__enter__()
    atexit.register(runner.__exit__)
    return runner


def grade(files, assignment="wordsearch", search=False, runner=None):
    """Return what `wsgrade check --json` prints, for files that are not on disk."""
    loaded = built_in(assignment) if isinstance(assignment, str) else assignment
    loaded = load(str(loaded)) if isinstance(loaded, Path) else loaded
    contents = {
        name: text if isinstance(text, bytes) else text.encode() for name, text in files.items()
    }
    entries = [Entry(name, len(data), lambda data=data: data) for name, data in contents.items()]
    handed_in = locate(entries, loaded)
    result = to_dict(grading.grade(loaded, handed_in, runner or shared_runner(), search))
    lost = result["max_score"] - result["score"]
    assert sum(found["points"] for found in result["findings"]) == pytest.approx(lost)
    return json.loads(json.dumps(result))


def write(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return folder


def zip_of(files, compression=zipfile.ZIP_DEFLATED):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", compression) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def submission(*edits, solution="find", tests=THOROUGH):
    return {"wordsearch.py": edited(SOLUTIONS[solution], *edits), "wstests.py": tests}


def codes(result):
    return [finding["code"] for finding in result["findings"]]


def finding(result, code):
    return next(finding for finding in result["findings"] if finding["code"] == code)


def scores(result):
    return {name: group["score"] for name, group in result["groups"].items()}


def change(path, old, new):
    path.write_text(edited(path.read_text(), (old, new)))


@functools.cache
def other_python(version):
    """Return Python 3.9, 3.10 or 3.13. CI installs them, and fails rather than skip."""
    pyenv = Path(os.environ.get("PYENV_ROOT", Path.home() / ".pyenv"))
    for path in [*pyenv.glob(f"versions/{version}.*/bin/python"), shutil.which(f"python{version}")]:
        if path and subprocess.run([path, "-V"], capture_output=True).returncode == 0:
            return str(path)
    return unavailable(f"Python {version}")


def unavailable(what):
    (pytest.fail if os.environ.get("WSGRADE_NO_SKIPS") else pytest.skip)(f"{what} is not installed")


def read_csv(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def grade_class(path, out, *arguments):
    """One job, unless the arguments say otherwise: the other tests keep every core busy."""
    done = wsgrade("class", path, "--out", out, "--quick", "--jobs", 1, *arguments)
    assert done.returncode == 0, done.stderr
    return read_csv(out / "grades.csv")


def files_under(folder):
    paths = (path for path in folder.rglob("*") if path.is_file() and path.suffix != ".pyc")
    return {path.relative_to(folder).as_posix(): path.read_bytes().decode() for path in paths}


def files_in(folder):
    return {path.name: path.read_text() for path in (ROOT / folder).glob("*.py")}


@contextlib.contextmanager
def made_once(name):
    """Yield a folder that all the workers share, and keep the others out while it is in use."""
    home = Path(os.environ["WSGRADE_TESTS_SHARE"])
    with (home / f"{name}.lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        yield home / name


def new_from(target, source, *arguments):
    """Make an assignment, and return what the command said. The same one is made only once."""
    files = sorted(
        (str(p.relative_to(source)), p.read_bytes()) for p in source.rglob("*") if p.is_file()
    )
    digest = hashlib.sha256(repr([target.name, source.name, files, arguments]).encode())
    with made_once(digest.hexdigest()) as kept:
        if kept.exists():
            shutil.copytree(kept / "lab", target)
            return (kept / "said").read_text().replace("<target>", str(target))
        done = wsgrade("new", target, "--from", source, *arguments)
        assert done.returncode == 0, done.stderr
        shutil.copytree(target, kept / "lab")
        (kept / "said").write_text(done.stdout.replace(str(target), "<target>"))
        return done.stdout


def new(target, materials, *arguments):
    """As `new_from`, given the text of each file."""
    return new_from(
        target, write(target.with_name(f"{target.name}-materials"), materials), *arguments
    )


def program_of(files, assignment="wordsearch"):
    """Return the files as the grader holds them, with nothing run."""
    return Program(built_in(assignment), {name: text.encode() for name, text in files.items()})


def section(page, heading):
    text = (ROOT / page).read_text().partition(f"## {heading}")[2].partition("\n## ")[0]
    assert text
    return text
