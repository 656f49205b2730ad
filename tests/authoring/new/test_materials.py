import subprocess
import sys
from pathlib import Path
from unittest import mock

import pytest

from grader.authoring.folder import load

from support.courses import ASSERTS, CASES, FLOORED, HALVES, set_from, unzipped
from support.helpers import change, check, grade, new, refusal, write, wsgrade


def test_a_function_or_a_test_may_have_points_of_its_own(tmp_path):
    new(tmp_path / "a", {"lab.py": HALVES, "test_lab.py": ASSERTS})
    settings = tmp_path / "a/assignment.toml"
    change(settings, "[functions.half]\n", "[functions.half]\npoints = 10\n")
    change(settings, '::assert 1" }', '::assert 1", points = 60 }')
    assert wsgrade("verify", "-a", tmp_path / "a", "--rewrite").returncode == 0
    assert "90 points" in wsgrade("new", tmp_path / "b", "-a", tmp_path / "a").stdout
    result = grade({"lab.py": FLOORED}, tmp_path / "b")
    assert (result["score"], [c["max_score"] for c in result["checks"]]) == (90, [60, 30, 10])
    change(settings, "points = 60", "points = 95")
    assert "none are left for double" in refusal("verify", "-a", tmp_path / "a")


@pytest.mark.slow
@pytest.mark.parametrize(
    ("case", "earned"),
    [
        ("grades/starter-helper", [100]),
        ("grades/helper-folder", [100]),
        ("grades/own-data", [100]),
        ("grades/tests-that-print", [0]),
        ("courses/game", [33.33]),
        ("courses/hof", []),
        ("courses/shop", [12.5]),
        ("courses/bikes", [75, 95]),
    ],
)
def test_a_lab_goes_from_new_to_a_finished_starter_with_no_editing(case, earned, tmp_path):
    folder = set_from(CASES / case / "solution", tmp_path)
    students = sorted((CASES / case).glob("student*"))
    assert [check(path, "-a", folder)["score"] for path in students] == earned
    assignment, desk = load(str(folder)), unzipped("handout", folder)
    assert check(desk, "-a", folder)["score"] == 0
    write(desk, assignment.solution_files)
    assert subprocess.run([sys.executable, "check.pyz"], cwd=desk).returncode == 0
    for path in students[:1]:
        program = next(path.rglob(Path(assignment.program).name))
        assert check(program, "-a", folder)["score"] == earned[0]
    if assignment.packages:
        assert 'pip install "pandas>=2.0" matplotlib' in (desk / "handout.md").read_text()
        assert "pandas==" in (unzipped("gradescope", folder) / "setup.sh").read_text()
        [found] = check(students[1], "-a", folder)["findings"]
        assert found["title"] == "src/trips.py imports scipy, which is not available here"


@pytest.mark.parametrize(
    ("files", "said"),
    [
        ({"requirements.txt": "no-such-thing\n"}, "names no-such-thing, which is not installed"),
        ({"requirements.txt": "pyyaml<1\n"}, "asks for pyyaml<1"),
        ({"requirements.txt": "pyyaml\n./vendor\n"}, "./vendor is not a package"),
        ({"start/other.py": ""}, "has no lab.py"),
        ({"start/lab.py": "def area(r): pass\n"}, "it has none of double and half"),
        ({"start/lab.py": "def half(x, y): pass\n"}, "the starter does not match"),
        ({"start/lab.py": HALVES}, "the starter has all"),
    ],
)
def test_what_cannot_be_set_gets_one_line_and_leaves_no_folder(files, said, tmp_path):
    source = write(tmp_path / "source", {"lab.py": HALVES, "test_lab.py": ASSERTS} | files)
    options = [] if "requirements.txt" in files else ["--starter", "start"]
    assert said in refusal("new", tmp_path / "a", "--from", source, *options)
    assert not (tmp_path / "a").exists()


def test_nor_does_ctrl_c_leave_one(tmp_path):
    source = write(tmp_path / "source", {"lab.py": HALVES, "test_lab.py": ASSERTS})
    with mock.patch("grader.authoring.new.command.report_coverage", side_effect=KeyboardInterrupt):
        assert "interrupted" in refusal("new", tmp_path / "a", "--from", source)
    assert not (tmp_path / "a").exists()
