import pytest

from grader.authoring.folder import load

from support.helpers import change, grade, refusal, wsgrade
from support.library_lab import DOUBLE, made


@pytest.mark.slow
def test_a_failing_test_holds_up_verify_until_it_is_fixed_or_left_out(tmp_path):
    tests = "def test_a():\n    assert double(1) == 2\ndef test_b():\n    double()\n"
    folder, said = made(
        tmp_path, {"lab.py": DOUBLE, "test_lab.py": tests, "test_more.py": "def test(:\n"}
    )
    assert said.count("missing 1 required positional argument") == 1
    assert "test_more.py\n    Python cannot read it" in said
    done = wsgrade("verify", "-a", folder)
    assert done.returncode == 1
    assert "test_more.py and test_lab.py::test_b" in done.stdout
    assert "Not graded" in grade({"lab.py": DOUBLE}, folder)["notes"][0]
    change(folder / "assignment.toml", "left_out = []", 'left_out = ["test_more.py"]  # Mine.')
    change(folder / "checks/test_lab.py", "double()", "assert double(2) == 4")
    assert "verify --rewrite" in refusal("verify", "-a", folder)
    assert wsgrade("verify", "-a", folder, "--rewrite").returncode == 0
    assert len(load(str(folder)).checks) == 2
    assert "# Mine." in (folder / "assignment.toml").read_text()


def test_tests_that_no_runner_would_run_are_named(tmp_path):
    test = "def test_a():\n    assert double(1) == 2\n"
    others = "def idle():\n    assert 0\nclass Extra:\n    def test_b(self):\n        assert 0\n"
    _, said = made(tmp_path, {"lab.py": DOUBLE, "test_lab.py": test + test + others})
    for words in ("test_a is there twice", "nothing calls idle", "what is in Extra"):
        assert words in said


def test_a_solution_takes_the_name_that_its_tests_import(tmp_path):
    tests = "import twice, rows\nfor n, m in rows.ROWS:\n    assert twice.double(n) == m\n"
    folder, _ = made(
        tmp_path, {"solution.py": DOUBLE, "twice_test.py": tests, "rows.py": "ROWS = [(1, 2)]\n"}
    )
    assert load(str(folder)).code_files == ["twice.py"]
