import json
import re
import shutil
import subprocess
import sys

import pytest

from grader.authoring.folder import load
from grader.grading.model.result import from_dict, to_dict
from grader.grading.saving import from_json, to_json
from grader.upgrades.formats import RETIRED

from support.helpers import (
    ROOT,
    change,
    files_in,
    grade,
    refusal,
    section,
    submission,
    write,
    wsgrade,
)
from support.mistakes import THOROUGH

PARAMETRIZED = (
    "import pytest\nfrom wordsearch import *\n@pytest.mark.parametrize('text', 'abc')\n"
    "def test_it(text):\n    assert reverse_string(text) == text\n"
)


STORED = ROOT / "tests/stored"


RELEASES = ["271736d", "4b8d58a"]


# The scores are those that the first two releases gave, but for two that CHANGELOG.md corrects:
# the first gave 90 for `row: 1.0`, and 85 for the parametrized tests.
SAMPLES = [
    (submission(("def main():", "def main()")), [15, 95]),
    (submission(("\n    main()", "\n    mian()")), [50, 95]),
    (submission(("    return backwards", "    return string[::-1]")), [98.33, 92.08]),
    (submission(("str(row)", "str(row / 1)")), [56.97, 56.97]),
    (submission(tests=THOROUGH + "assert ("), [85, 97]),
    (submission(tests=PARAMETRIZED), [86.81, 86.81]),
    (submission(("at = len(text) - 1 - at", "pass")), [72.75, 72.75]),
]


@pytest.fixture(scope="module", params=RELEASES)
def stored(request, tmp_path_factory):
    """The release's word search, as loaded from its folder and from its zip's JSON."""
    home, folder = STORED / request.param, tmp_path_factory.mktemp("stored")
    text = (home / "assignment.json").read_text()
    data = json.loads(text)
    files = {"solution/wordsearch.py": data["solution"]}
    for case in data["cases"]:
        stem = f"{'hidden' if case['hidden'] else 'public'}/{case['name']}"
        files |= {f"{stem}.in": case["input"], f"{stem}.out": case["expected"]}
    shutil.copy(home / "assignment.toml", folder)
    shutil.copy(ROOT / "assignments/wordsearch/bugs.toml", folder)
    return RELEASES.index(request.param), [load(str(write(folder, files))), from_json(text)]


@pytest.mark.slow(quick=4)
@pytest.mark.parametrize(("files", "scores"), SAMPLES)
def test_a_stored_assignment_gives_the_same_scores(stored, files, scores):
    release, assignments = stored
    assert [grade(files, one)["score"] for one in assignments] == [scores[release]] * 2


def test_a_folder_that_new_made_is_graded_and_verifies():
    """It gave 75.42 while credit went by lines, which CHANGELOG.md corrects."""
    folder = STORED / "4b8d58a/change"
    assert grade(files_in("examples/change/student"), folder)["score"] == 77.92
    assert wsgrade("verify", "-a", folder).returncode == 0


def kept_of(now, then):
    """Return today's data without the keys that have been added since."""
    if isinstance(then, dict):
        return {key: kept_of(now[key], then[key]) for key in then}
    if isinstance(then, list) and len(now) == len(then):
        return list(map(kept_of, now, then))
    return now


@pytest.mark.parametrize("release", RELEASES)
def test_a_stored_assignment_json_opens_whole(release):
    text = (STORED / release / "assignment.json").read_text()
    then = json.loads(text) | {"format": 3}
    for table, keys in RETIRED.items():
        then[table] = {key: v for key, v in then.get(table, {}).items() if key not in keys}
    assert kept_of(json.loads(to_json(from_json(text))), then) == then


CORRECTED = {
    "The letter": 90,  # Other words round a right value lost the answer points too.
    "def total": 95,  # A right function under another name lost all of its points.
}


RECORDED = json.loads((STORED / "96a8496/recorded.json").read_text())


@pytest.mark.slow
@pytest.mark.parametrize("name", ["shop", "shop.json", "marks"])
def test_stored_tests_keep_their_points_and_hidden_marks_and_give_the_same_scores(name):
    path = STORED / "96a8496" / name
    assignment = load(str(path)) if path.is_dir() else from_json(path.read_text())
    files = {"tests.py": (path / "solution/tests.py").read_text()} if name == "marks" else {}
    result = grade(files | {assignment.program: assignment.solution}, assignment)
    withheld = [test.name for test in assignment.graded_tests if test.withheld]
    assert withheld == (["price 5"] if name == "shop" else [])  # Hidden rows use its 7 too.
    checks = [
        [c["name"], c["hidden"] and c["name"] not in withheld, round(c["max_score"], 4)]
        for c in result["checks"]
    ]
    assert (result["score"], checks) == (100, RECORDED[path.stem]["checks"])
    for old, new, score in RECORDED[path.stem]["scores"]:
        program, score = assignment.solution.replace(old, new), CORRECTED.get(new, score)
        assert grade(files | {assignment.program: program}, assignment)["score"] == score, new


@pytest.mark.slow
@pytest.mark.parametrize("name", ["shop", "marks"])
def test_stored_tests_verify_and_are_listed_again_as_they_were(name, tmp_path):
    folder = shutil.copytree(STORED / "96a8496" / name, tmp_path / name)
    before = load(str(folder))
    assert wsgrade("verify", "-a", folder).returncode == 0
    assert wsgrade("verify", "-a", folder, "--rewrite").returncode == 0
    after = load(str(folder))
    assert {(t.id, t.function, t.hidden) for t in after.graded_tests} == {
        (t.id, t.function, t.hidden) for t in before.graded_tests
    }


def test_a_stored_test_that_was_edited_is_noticed(tmp_path):
    folder = shutil.copytree(STORED / "96a8496/marks", tmp_path / "marks")
    change(folder / "checks/tests.py", "letter(95)", "letter(96)")
    assert "verify --rewrite" in refusal("verify", "-a", folder)


@pytest.mark.parametrize("release", [*RELEASES, "96a8496"])
def test_a_stored_result_opens_whole(release):
    data = json.loads((STORED / release / "result.json").read_text())
    assert kept_of(json.loads(json.dumps(to_dict(from_dict(data)))), data) == data


def printed_by(program):
    done = subprocess.run([sys.executable, "-c", program], cwd=ROOT, capture_output=True, text=True)
    assert done.stderr == ""
    return done.stdout


def test_the_released_program_in_the_manual_runs():
    [program] = re.findall(r"(?s)```python\n(.*?)```", section("docs/design.md", "From Python"))
    assert "from grader.grading.grade import grade" in program
    assert printed_by(program) == "(80.26, 100) mirrored-index 70\n"
