import pytest

from support.helpers import grade, new
from support.mistakes import edited


def test_an_edit_that_only_fits_the_checks_proves_no_line(tmp_path):
    solution = """\
def scaled(texts, n):
    try:
        m = int(texts[n])
    except ValueError:
        m = 0
    return m * 2
"""
    tests = 'assert scaled(["4", "7"], 1) == 14\nassert scaled(["x", "3"], 0) == 0\n'
    new(tmp_path / "a", {"lab.py": solution, "tests.py": tests})
    wrong = edited(solution, ("ValueError", "KeyError"))
    for found in grade({"lab.py": wrong}, tmp_path / "a", search=True)["findings"]:
        assert found["line"] == 4 or not found["sure"]


TANK = """\
class Tank:
    def __init__(self, size):
        self.size = size
        self.level = 0
    def fill(self, amount):
        if amount > self.size:
            raise ValueError("too much")
        self.level = min(self.size, self.level + amount)
    def __str__(self):
        return f"{self.level} of {self.size}"
"""


TANK_TESTS = """\
import pytest
def test_fill():
    tank = Tank(10)
    tank.fill(2)
    tank.fill(2)
    assert tank.level == 4
def test_fill_too_much():
    with pytest.raises(ValueError):
        Tank(5).fill(9)
def test_str():
    assert str(Tank(3)) == "0 of 3"
"""


@pytest.fixture(scope="module")
def tank(tmp_path_factory):
    folder = tmp_path_factory.mktemp("tank") / "a"
    new(folder, {"lab.py": TANK, "tests.py": TANK_TESTS})
    return folder


@pytest.mark.slow
def test_a_repair_to_a_method_must_hold_on_other_calls_too(tank):
    """`amount + amount` would pass the tests, and is a commoner edit."""
    wrong = edited(TANK, ("self.level + amount", "amount"))
    result = grade({"lab.py": wrong}, tank, search=True)
    [found] = result["findings"]
    assert (found["line"], found["sure"]) == (8, True)
    exec(result["repaired"]["lab.py"], names := {})
    repaired = names["Tank"](10)
    for amount, level in [(1, 1), (6, 7), (5, 10)]:
        repaired.fill(amount)
        assert repaired.level == level


def test_a_line_is_not_proved_where_no_other_input_can_be_made(tank):
    wrong = edited(TANK, ("{self.level} of", "{self.size} of"))
    [found] = grade({"lab.py": wrong}, tank, search=True)["findings"]
    assert (found["line"], found["function"], "fix" in found) == (None, "Tank.__str__", False)
