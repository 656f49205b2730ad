from grader.authoring.folder import load

from support.courses import ASSERTS, CASES, FLOORED, HALVES, set_from, unzipped
from support.helpers import grade, new


def test_a_made_starter_has_the_constants_and_none_of_the_work(tmp_path):
    solution = "import math\nRATE = 2\nsizes = [1]\nn = int(input())\nanswer = n * RATE\n"
    solution += "def f(x):\n    return x + sizes[0]\nprint(answer)\n"
    new(tmp_path / "a", {"lab.py": solution, "a.in": "1\n"})
    starter = load(str(tmp_path / "a")).starter["lab.py"].decode()
    assert "import math\n\n\nRATE = 2\nsizes = [1]\n" in starter
    assert "answer" not in starter and "int(input" not in starter
    other = set_from(CASES / "grades/starter-constant/solution", tmp_path / "other")
    assert b'VALUES = {"a": 1, "b": 3, "c": 3}' in load(str(other)).starter["lab.py"]


def test_the_instructors_starter_ships_unchanged_and_earns_nothing(tmp_path):
    starter = b"# mine\r\ndef double(x):\r\n    return x * 2\r\ndef half(x):\r\n    return x\r\n"
    tests = ASSERTS + "assert half(0) == 0\n"
    new(
        tmp_path / "a",
        {"lab.py": HALVES, "t_test.py": tests, "begin.py": starter},
        "--starter",
        "begin.py",
    )
    assert (unzipped("handout", tmp_path / "a") / "lab.py").read_bytes() == starter
    assert {f.name: f.points for f in load(str(tmp_path / "a")).functions} == {
        "double": 0,
        "half": 100,
    }
    assert grade({"lab.py": starter + b"print()\n"}, tmp_path / "a")["score"] == 0
    assert grade({"lab.py": FLOORED}, tmp_path / "a")["score"] == 50
