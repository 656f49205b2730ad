import pytest

from support.helpers import grade


@pytest.mark.parametrize(
    "program",
    [
        "def double(n: Optional[int]) -> Optional[int]:\n    return 2 * n\n",
        "class A:\n def me(self) -> A: pass\ndef double(n):\n A()\n return 2 * n\n",
        "def double(n):\n try:\n  return {}[n]\n except IndexError, KeyError:\n  return 2 * n\n",
        'def double(n):\n    d = {"n": n}\n    return int(f"{d["n"]}",\n               10) * 2\n',
        'def double(n):\n d = {"n": n}\n return 2 * int(f"{d["n"]}"\n  f"{"".join([])}")\n',
    ],
)
def test_what_is_right_on_a_newer_python_is_right(doubling, program):
    result = grade({"lab.py": program}, doubling)
    assert (result["score"], result["findings"]) == (100, [])
    assert "Python" in result["notes"][0]


@pytest.mark.parametrize("line", ["from itertools import batched", 'text = t"{n}"'])
def test_what_cannot_be_respelt_is_flagged(doubling, line):
    result = grade(
        {"lab.py": f"def double(n):\n    {line}\n    return batched and text\n"}, doubling
    )
    assert "newer Python" in result["flags"]
