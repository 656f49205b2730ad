from support.helpers import new, wsgrade
from support.output_labs import NUMBERS


def test_changes_to_a_function_that_no_check_calls_are_not_caught(tmp_path):
    """Here each rerun of the program fails, whatever is changed."""
    once = (
        'import sys\nsys.runs = getattr(sys, "runs", 0) + 1\nprint(int(input()) * (sys.runs < 5))\n'
    )
    new(tmp_path / "lab", {"lab.py": "def spare(n):\n    return n + 1\n" + once, **NUMBERS})
    assert "line 2:  return n - 1" in wsgrade("verify", "-a", tmp_path / "lab").stdout


def test_verify_notes_a_hole_in_the_instructors_asserts(tmp_path):
    new(
        tmp_path / "a",
        {
            "age.py": "def adult(age):\n    return age >= 18\n",
            "t.py": "assert adult(30) == True\nassert adult(3) == False\n",
        },
    )
    assert "age.py, line 2:  return age > 18" in wsgrade("verify", "-a", tmp_path / "a").stdout
