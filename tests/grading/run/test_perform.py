import pytest

from grader.grading.model.check import Case

from support.helpers import grade
from support.mean_lab import small_lab


@pytest.mark.slow
@pytest.mark.parametrize(("letter", "count"), [("x", 600_000), ("\x01", 140_000)])
def test_a_very_long_output_is_not_mixed_up_with_the_next(tmp_path, letter, count):
    program = f"print('a' + {letter!r} * int(input()))\n"
    cases = [Case(f"case{n}", f"{n}\n", f"a{letter * n}\n", False) for n in (count, 2, 3)]
    roomy = small_lab(tmp_path, program, "1\n").setting(limits={"output_kb": 1000})
    assert grade({"lab.py": program}, roomy._replace(cases=cases))["score"] == 100
