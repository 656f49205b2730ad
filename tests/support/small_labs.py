"""The lab that makes change, and one that has only asserts."""

from support.helpers import files_in

CHANGE = files_in("examples/change/solution")


SUM = {"pair.py": "n = int(input())\nprint(n, n + 5)\n", "a.in": "3\n", "b.in": "4\n"}


ASSERTED_LAB = """\
def ends(items):
    return (items[0], items[-1]) if items else None


def mean(numbers, scale=1):
    return scale * sum(numbers) / len(numbers)


def drain(stack):
    return {"top": stack.pop()}


def count_down(n):
    return [] if n == 0 else [n] + count_down(n - 1)


def is_even(n):
    return n % 2 == 0
"""


ASSERTS = """\
import math, unittest
STACK = [1, 2, 3]
assert ends([1, 2, 3]) == (1, 2 + 1)
assert ends([]) is None
assert abs(mean([1, 2, 2]) - 1.667) < 0.001
assert math.isclose(mean([1, 2], scale=2), 3.0)
assert drain(STACK) == {"top": 3}
got = drain(STACK)
assert {"top": 2} == got
for n in (2, 4):
    assert is_even(n)
assert not is_even(3)
assert len(count_down(4)) == 4
assert count_down(1) == [2]
assert ends(range(2)) == (0, 1)
class Cases(unittest.TestCase):
    def test_more(self):
        self.assertEqual(count_down(2), [2, 1])
        self.assertAlmostEqual(mean([0.1, 0.2]), 0.15)
        with self.assertRaises(IndexError):
            drain([])
"""
