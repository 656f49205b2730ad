"""A lab with both a script and pytest's own tests."""

from support.helpers import ROOT

CASES = ROOT / "tests/cases"


HALVES = "def double(x):\n    return x * 2\n\ndef half(x):\n    return x / 2\n"


FLOORED = HALVES.replace("x / 2", "x // 2")


HEAD = "import pytest, sys, unittest\nfrom lab import double, half\n"


HEAD += "def test_double():\n    assert double(2) == 4\n"


MIXED = HEAD + (
    "def test_half():\n    want = 0.5\n    assert half(1) == want\n"
    "class Lists(unittest.TestCase):\n"
    "    def test_half(self):\n        self.assertEqual([half(3)], [1.5])\n"
)
