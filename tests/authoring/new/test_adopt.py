from grader.authoring.folder import load

from support.helpers import refusal, write, wsgrade
from support.small_labs import SUM


def test_when_the_program_is_not_obvious_it_must_be_named(tmp_path):
    source = write(tmp_path / "source", SUM | {"other.py": "print(1)\n"})
    assert "--program" in refusal("new", tmp_path / "a", "--from", source)
    assert wsgrade("new", tmp_path / "a", "--from", source, "--program", "pair.py").returncode == 0


def test_each_assert_becomes_a_check_and_one_that_fails_is_named(asserts_lab):
    folder, said = asserts_lab
    checks = {function.name: len(function.checks) for function in load(str(folder)).functions}
    assert checks == {"ends": 3, "mean": 3, "drain": 3, "count_down": 2, "is_even": 2}
    assert "checks.py::assert 10\n    count_down(1) returns [1], and should return [2]" in said
    assert "12 tests found: 13 checks made, 1 failing." in said
