"""What worked with the first release still does. stored/ holds its settings, as they were."""

import json
import shutil
import subprocess
import sys

import pytest
from helpers import ROOT, grade, submission, write
from mistakes import THOROUGH

from grader.authoring.folder import load
from grader.model.assignment import from_json, to_json
from grader.model.result import from_dict

PARAMETRIZED = (
    "import pytest\nfrom wordsearch import *\n@pytest.mark.parametrize('text', 'abc')\n"
    "def test_it(text):\n    assert reverse_string(text) == text\n"
)
# Each would score differently under a setting that came later. The scores are the release's.
SAMPLES = [
    (submission(("def main():", "def main()")), 15),
    (submission(("\n    main()", "\n    mian()")), 50),
    (submission(("    return backwards", "    return string[::-1]")), 98.33),
    (submission(("str(row)", "str(row / 1)")), 90),
    (submission(tests=THOROUGH + "assert ("), 85),
    (submission(tests=PARAMETRIZED), 85),
    (submission(("at = len(text) - 1 - at", "pass")), 72.75),
]


@pytest.fixture(scope="module")
def stored(tmp_path_factory):
    folder = shutil.copytree(
        ROOT / "assignments/wordsearch", tmp_path_factory.mktemp("stored") / "a"
    )
    shutil.copy(ROOT / "tests/stored/assignment.toml", folder)
    files = {f"public/{path.name}": path.read_bytes() for path in ROOT.glob("tests_*/test*")}
    return write(folder, files | {"solution/wordsearch.py": (ROOT / "wordsearch.py").read_text()})


@pytest.mark.parametrize(("files", "score"), SAMPLES)
def test_a_stored_assignment_gives_the_same_scores(stored, files, score):
    assert grade(files, stored)["score"] == score


def test_a_stored_assignment_json_opens_whole(stored):
    assignment = load(str(stored))
    data = json.loads(to_json(assignment))
    data = {key: data[key] for key in list(data)[:14]}
    for table, size in {"limits": 4, "output": 3, "tests": 4, "rules": 5}.items():
        data[table] = dict(list(data[table].items())[:size])
    assert to_json(from_json(json.dumps(data))) == to_json(assignment)


def test_a_stored_result_opens_whole():
    result = from_dict(json.loads((ROOT / "tests/stored/result.json").read_text()))
    assert result.total() == (80.26, 100)
    assert (result.findings[0].code, result.findings[0].line) == ("mirrored-index", 55)


def test_released_names_can_still_be_imported():
    program = """
from pathlib import Path
from grader.cli import main
from grader.authoring.folder import load, read_bugs
from grader.grading.grade import grade
from grader.grading.runner import Runner
from grader.grading.result import Result
from grader.grading.submission import read_submission
from grader.hints.finding import Finding, clip
from grader.hints.grid import Grid
from grader.grading.child.platforms import LINUX
import grader.forwarding as old
for name in old.MOVED:
    assert not hasattr(__import__(name, fromlist=["*"]), "no_such_name")
assignment = load("wordsearch")
with Runner() as runner:
    result = grade(assignment, read_submission(Path("examples/right"), assignment), runner)
print(result.total(), Finding("crash", "Title", "Advice.").message, clip("a"), Grid(["AB"]).width)
"""
    done = subprocess.run([sys.executable, "-c", program], cwd=ROOT, capture_output=True, text=True)
    assert (done.stdout, done.stderr) == ("(100, 100) Title. Advice. a 2\n", "")
