"""Small labs, one for each kind of thing that an instructor may bring, with programs for each."""

from textwrap import dedent
from typing import NamedTuple


class Wrong(NamedTuple):
    edit: tuple[str, str]  # To the solution.
    code: str
    words: str  # That the finding must have in it.


class Lab(NamedTuple):
    files: dict  # The solution is lab.py.
    right: str  # In another style.
    wrong: list[Wrong]
    options: tuple[str, ...] = ()


def lab(solution, tests, right, *wrong, more=None, options=()):
    files = {"lab.py": dedent(solution).lstrip("\n")} | (more or {})
    if tests:
        files["test_lab.py"] = dedent(tests).lstrip("\n")
    return Lab(
        files, dedent(right), [Wrong((old, new), *rest) for old, new, *rest in wrong], options
    )


LABS = {}

LABS["classes"] = lab(
    '''
    class Tank:
        """Holds water, up to its size."""

        def __init__(self, size):
            self.size = size
            self.level = 0

        def fill(self, amount):
            """Add water. What does not fit is lost."""
            self.level = min(self.size, self.level + amount)

        def __eq__(self, other):
            return self.size == other.size and self.level == other.level

        def __repr__(self):
            return f"Tank({self.level}/{self.size})"


    def fuller(one, other):
        """Return the tank with more water in it."""
        return one if one.level >= other.level else other
    ''',
    """
    import unittest
    from lab import Tank, fuller

    class Tanks(unittest.TestCase):
        def setUp(self):
            self.t = Tank(10)

        def test_empty_at_first(self):
            self.assertEqual(self.t.level, 0)

        def test_fill(self):
            self.t.fill(5)
            self.assertEqual(self.t.level, 5)

        def test_fill_twice(self):
            self.t.fill(7)
            self.t.fill(7)
            self.assertEqual(self.t.level, 10)

        def test_eq(self):
            self.assertEqual(self.t, Tank(10))
            self.assertNotEqual(self.t, Tank(11))

        def test_repr(self):
            self.assertEqual(repr(self.t), "Tank(0/10)")

        def test_fuller(self):
            other = Tank(3)
            other.fill(1)
            self.assertIs(fuller(self.t, other), other)

    if __name__ == "__main__":
        unittest.main()
    """,
    """
    from dataclasses import dataclass

    @dataclass(repr=False)
    class Tank:
        size: int
        level: int = 0

        def fill(self, litres):
            self.level += litres
            if self.level > self.size:
                self.level = self.size

        def __repr__(self):
            return "Tank(%d/%d)" % (self.level, self.size)

    def fuller(a, b):
        return max([a, b], key=lambda tank: tank.level)
    """,
    (
        "self.level = min(",
        "level = min(",
        "wrong-answer",
        "after t.fill(5), t.level is 0, and should be 5",
    ),
    ("def fill(", "def top_up(", "missing-function", "fill"),
    ("self.size == other.size and ", "", "wrong-answer", "should not be"),
)

LABS["exceptions"] = lab(
    '''
    def withdraw(amount, balance=100):
        """Return what is left. Raise ValueError("negative amount") for an amount below 0."""
        if amount < 0:
            raise ValueError("negative amount")
        return balance - amount
    ''',
    """
    import pytest
    from lab import withdraw

    def test_negative():
        with pytest.raises(ValueError, match="negative"):
            withdraw(-1)

    def test_message():
        with pytest.raises(ValueError) as caught:
            withdraw(-7, 5)
        assert str(caught.value) == "negative amount"

    def test_usual():
        assert withdraw(30) == 70
    """,
    """
    class Negative(ValueError):
        pass

    def withdraw(amount, balance=100):
        if amount >= 0:
            return balance - amount
        raise Negative("negative amount")
    """,
    (
        'raise ValueError("negative amount")\n    return',
        "return\n    return",
        "wrong-exception",
        "withdraw(-1) should raise ValueError, and returned None",
    ),
    ("raise ValueError", "raise KeyError", "wrong-exception", "and raised KeyError"),
    ('raise ValueError("negative amount")', 'raise ValueError("no")', "wrong-exception", "'no'"),
)

LABS["arguments that change"] = lab(
    '''
    def swap(items, i, j):
        """Swap two items, in the list itself."""
        items[i], items[j] = items[j], items[i]


    def ordered(items):
        """Return a sorted copy."""
        return sorted(items)
    ''',
    """
    from lab import *

    row = [1, 2, 3]
    swap(row, 0, 2)
    assert row == [3, 2, 1]
    pair = ["a", "b"]
    swap(pair, 0, 1)
    assert pair == ["b", "a"]

    def test_ordered():
        data = [3, 1, 2]
        assert ordered(data) == [1, 2, 3]
        assert data == [3, 1, 2]
    """,
    """
    def swap(a, i, j):
        kept = a[i]
        a[i] = a[j]
        a[j] = kept

    def ordered(a):
        copy = list(a)
        copy.sort()
        return copy
    """,
    (
        "items[i], items[j] = items[j], items[i]",
        "items = items[::-1]",
        "changed-argument",
        "row is [1, 2, 3]",
    ),
    (
        "return sorted(items)",
        "items.sort()\n    return items",
        "changed-argument",
        "changed the list it was given",
    ),
)

LABS["shared rows"] = lab(
    '''
    def grid(n):
        """Return n rows of n zeros."""
        return [[0] * n for _ in range(n)]
    ''',
    """
    from lab import grid
    g = grid(2)
    g[0][0] = 1
    assert g == [[1, 0], [0, 0]]
    assert grid(1) == [[0]]
    """,
    "def grid(n):\n    return [[0 for c in range(n)] for r in range(n)]\n",
    ("[[0] * n for _ in range(n)]", "[[0] * n] * n", "wrong-answer", "[[1, 0], [1, 0]]"),
)

LABS["other asserts"] = lab(
    '''
    issued = []


    def is_odd(n):
        """Return True or False."""
        return n % 2 == 1


    def ticket():
        """Return 1, then 2, and so on."""
        issued.append(1)
        return len(issued)


    def factors(n):
        """Return them in any order."""
        return [d for d in range(1, n + 1) if n % d == 0]
    ''',
    """
    import unittest
    import lab

    assert lab.is_odd(3) is True
    assert lab.is_odd(4) is False
    assert lab.ticket() == 1
    assert lab.ticket() == 2
    assert lab.ticket() == 3
    assert sorted(lab.factors(4)) == [1, 2, 4]

    class Factors(unittest.TestCase):
        def test_factors(self):
            self.assertCountEqual(lab.factors(6), [6, 3, 2, 1])
            self.assertIn(5, lab.factors(10))
    """,
    """
    count = 0

    def is_odd(n):
        return bool(n & 1)

    def ticket():
        global count
        count += 1
        return count

    def factors(n):
        return {d for d in range(n, 0, -1) if not n % d}
    """,
    ("n % 2 == 1", "n % 2", "wrong-answer", "returns 1, and should return True"),
    ("len(issued)", "1", "wrong-answer", "should return"),
    ("range(1, n + 1)", "range(1, n)", "wrong-answer", "[1, 2]"),
)

LABS["more of Python"] = lab(
    '''
    def twice(function, *, start=0):
        """Apply the function to start, and then to the result."""
        return function(function(start))


    def evens(limit):
        """Yield the even numbers below the limit."""
        yield from range(0, limit, 2)


    def third(x):
        """Return a third of x."""
        return x / 3
    ''',
    """
    import unittest
    import pytest
    from lab import evens, third, twice

    def test_twice():
        assert twice(lambda n: n + 3, start=1) == 7

    def test_evens():
        numbers = evens(5)
        assert next(numbers) == 0
        assert list(numbers) == [2, 4]

    def test_third():
        assert third(1) == pytest.approx(expected=0.3333, abs=1e-3)

    def test_many_thirds():
        for n in range(10_000):
            assert third(3 * n) == n

    @pytest.mark.skip(reason="next week")
    def test_later():
        assert third("abc") == "a"

    class Evens(unittest.TestCase):
        def test_lengths(self):
            for limit, count in [(0, 0), (1, 1), (7, 4)]:
                with self.subTest(limit=limit):
                    self.assertEqual(len(list(evens(limit))), count)
    """,
    """
    def twice(f, start=0):
        for _ in 1, 2:
            start = f(start)
        return start

    def evens(limit):
        return (n for n in range(limit) if n % 2 == 0)

    def third(x):
        return x / 3.0
    """,
    (
        "function(function(start))",
        "function(start)",
        "wrong-answer",
        "returns 4, and should return 7",
    ),
    ("range(0, limit, 2)", "range(0, limit + 1, 2)", "wrong-answer", "evens"),
    ("x / 3", "x / 3 if x < 29_000 else 0", "wrong-answer", "third"),
)

LABS["input and output"] = lab(
    '''
    def ask_age():
        """Ask until the answer is a number, and return it."""
        while not (text := input("Age: ")).isdigit():
            print("Digits, please.")
        return int(text)


    def greet(name):
        """Print a greeting."""
        print(f"Hello, {name}!")
    ''',
    """
    import io
    from contextlib import redirect_stdout
    from unittest import TestCase, mock
    from lab import ask_age, greet

    def test_greet(capsys):
        greet("Ada")
        assert capsys.readouterr().out == "Hello, Ada!\\n"

    class Talk(TestCase):
        @mock.patch("builtins.input", side_effect=["x", "19"])
        def test_ask_age(self, asked):
            with redirect_stdout(io.StringIO()) as out:
                self.assertEqual(ask_age(), 19)
            self.assertEqual(out.getvalue(), "Digits, please.\\n")
            self.assertEqual(asked.call_count, 2)

        @mock.patch("sys.stdout", new_callable=io.StringIO)
        def test_greet(self, out):
            greet("Bo")
            self.assertEqual(out.getvalue(), "Hello, Bo!\\n")
    """,
    """
    def ask_age():
        try:
            return int(input("Age: "))
        except ValueError:
            print("Digits, please.")
            return ask_age()

    def greet(name):
        print("Hello,", name + "!")
    """,
    ('print(f"Hello, {name}!")', 'print("Goodbye")', "wrong-answer", "Goodbye"),
    ("int(text)", "text", "wrong-answer", "returns '19', and should return 19"),
)

LABS["doctests"] = lab(
    '''
    def clamp(x, low=0, high=10):
        """Return x, brought within the bounds.

        Raise ValueError if the bounds are the wrong way round.

        >>> clamp(15)
        10
        >>> clamp(-31337, -4242)
        -4242
        >>> clamp(1, 5, 2)
        Traceback (most recent call last):
        ValueError: low is above high
        """
        if low > high:
            raise ValueError("low is above high")
        return max(low, min(x, high))
    ''',
    "",
    """
    def clamp(x, low=0, high=10):
        if high < low:
            raise ValueError("low is above high")
        return sorted([low, x, high])[1]
    """,
    ("max(low, min(x, high))", "max(low, x)", "wrong-answer", "clamp(15) shows"),
    ("max(low, min(x, high))", "min(x, high)", "wrong-answer", "clamp"),
)

LABS["asserts in the solution"] = lab(
    '''
    def double(n):
        """Return twice n."""
        assert n is not None
        return 2 * n


    assert double(2) == 4

    if __name__ == "__main__":
        answer = double(31337)
        assert answer == 62674
        print("All passed")
    ''',
    "",
    "def double(n):\n    return n + n\n",
    ("return 2 * n\n\n\nassert double(2) == 4", "return n * n", "wrong-answer", "double"),
)

LABS["several test files"] = lab(
    '''
    def initials(name):
        """Return the first letter of each word, in capitals."""
        return "".join(word[0].upper() for word in name.split())
    ''',
    """
    from lab import initials
    from helpers import expect

    def test_two_words():
        expect(initials("ada king"), "AK")
    """,
    "def initials(name):\n    return ''.join(w[:1] for w in name.upper().split())\n",
    (".upper()", "", "wrong-answer", "returns 'a"),
    ("name.split()", "name.split(' ')", "crash", "IndexError"),
    more={
        "helpers.py": "def expect(got, wanted):\n    assert got == wanted, 'not the same'\n",
        "conftest.py": "import pytest\n\n@pytest.fixture\ndef gap():\n    return 'a  b'\n",
        "test_more.py": "import lab\ndef test_gap(gap):\n    assert lab.initials(gap) == 'AB'\n",
    },
)

LABS["data files"] = lab(
    '''
    def total(path):
        """Return the sum of the numbers in a text file."""
        with open(path) as file:
            return sum(int(line) for line in file)


    def brightest(path):
        """Return the largest byte of a file."""
        with open(path, "rb") as file:
            return max(file.read())
    ''',
    """
    from lab import brightest, total
    assert total("data/marks.txt") == 6
    assert total("unseen.txt") == 31337
    assert brightest("dot.raw") == 255
    """,
    """
    from pathlib import Path

    def total(path):
        return sum(map(int, Path(path).read_text().split()))

    def brightest(path):
        return sorted(Path(path).read_bytes())[-1]
    """,
    (
        "for line in file",
        "for line in list(file)[1:]",
        "wrong-answer",
        "returns 5, and should return 6",
    ),
    more={"data/marks.txt": "1\n2\n3\n", "unseen.txt": "31337\n", "dot.raw": b"\x00\xff\r\n"},
)

LABS["arguments, files and status"] = lab(
    """
    import sys

    if len(sys.argv) != 2:
        print("usage: lab.py NAME")
        sys.exit(2)
    with open("report.txt", "w") as report:
        report.write(f"Report for {sys.argv[1]}\\n")
    print("Saved")
    """,
    "",
    """
    import sys

    def main():
        if not sys.argv[1:]:
            print("usage: lab.py NAME")
            return 2
        print("Report for", sys.argv[1], file=open("report.txt", "w"))
        print("Saved")

    raise SystemExit(main())
    """,
    (
        'with open("report.txt", "w") as report:\n    report.write',
        "str",
        "wrong-file",
        "report.txt was not written",
    ),
    ("Report for", "Notes on", "wrong-file", "Notes on Ada King"),
    ("sys.exit(2)", "sys.exit()", "exit-status", "is 0, and should be 2"),
    more={
        "a.args": "'Ada King'\n",
        "a.out": "Saved\n",
        "b.args": "Bo\n",
        "c.args": "",
        "report.txt": "Report for Bo\n",
    },
)

LABS["a supplied module"] = lab(
    '''
    from cards import Card


    def best(cards):
        """Return the card with the highest rank, or a 0 of nothing."""
        return max(cards, key=lambda card: card.rank, default=Card(0, ""))
    ''',
    """
    from cards import Card
    from lab import best
    assert best([Card(2, "S"), Card(9, "H")]).suit == "H"
    assert best([]).rank == 0
    """,
    """
    import cards

    def best(hand):
        return sorted([cards.Card(0, "")] + hand, key=lambda c: c.rank)[-1]
    """,
    ("max(", "min(", "wrong-answer", "is 'S', and should be 'H'"),
    more={"cards.py": "import collections\nCard = collections.namedtuple('Card', 'rank suit')\n"},
    options=("--given", "cards.py"),
)

LABS["a constant"] = lab(
    '''
    def hello():
        """Return the usual greeting."""
        return "Hello, World!"
    ''',
    "from lab import hello\nassert hello() == 'Hello, World!'\n",
    "GREETING = 'Hello, World!'\n\ndef hello():\n    return GREETING\n",
    ("Hello, World!", "Goodbye", "wrong-answer", "Goodbye"),
)
