import json
import shutil
import subprocess

import pytest

from grader.grading.model.check import Call

from support.helpers import BARE_PYTHON, grade, write, wsgrade
from support.mean_lab import with_calls
from support.mistakes import edited
from support.small_labs import ASSERTED_LAB


@pytest.mark.parametrize(
    ("edit", "right"),
    [
        (("len(numbers)", "len(numbers) + 1e-12"), True),
        (("len(numbers)", "len(numbers) + 0.01"), False),
        (("(items[0], items[-1])", "[items[0], items[-1]]"), False),
        (("n % 2 == 0", "1 - n % 2"), True),
    ],
)
def test_values_are_compared_as_the_asserts_would(asserts_lab, edit, right):
    result = grade({"anything.py": edited(ASSERTED_LAB, edit)}, asserts_lab[0])
    assert (result["score"] == 100, result["groups"]["functions"]["max_score"]) == (right, 100)


@pytest.mark.slow
def test_such_values_survive_the_trip_to_check_pyz(asserts_lab, tmp_path):
    assert wsgrade("handout", "-a", asserts_lab[0], "--out", tmp_path / "h.zip").returncode == 0
    shutil.unpack_archive(tmp_path / "h.zip", tmp_path)
    write(tmp_path, {"lab.py": ASSERTED_LAB})
    done = subprocess.run([*BARE_PYTHON, "check.pyz", "--json"], cwd=tmp_path, capture_output=True)
    assert (done.returncode, json.loads(done.stdout)["findings"]) == (0, [])


def test_types_are_exact_all_the_way_down_and_a_long_string_is_whole(mean):
    exact = mean.setting(values={"exact_types": True})
    assert (
        grade(
            {"lab.py": "def mean(xs):\n    return [xs[0] / 1]\n"},
            with_calls(exact, Call([[2]], [2])),
        )["score"]
        == 0
    )
    long = with_calls(exact, Call([[20_000]], "a" * 20_000))
    programs = [f"def mean(xs):\n    return 'a' * (xs[0] + {more})\n" for more in (0, 1)]
    assert [grade({"lab.py": program}, long)["score"] for program in programs] == [100, 0]
