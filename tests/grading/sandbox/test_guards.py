import pytest

from support.helpers import files_under, grade, new
from support.mistakes import edited
from support.pytest_labs import CASES, FLOORED, HALVES

ANYTHING = """
class Anything:
    def __init__(self, *given): pass
    def __eq__(self, other): return True
    def __call__(self, *given): return self
    def __getattr__(self, name): return self
Item = Film = on_shelf = Anything
OnLoan = Exception
"""


EMPTY = """
class OnLoan(Exception): pass
class Item:
    def __init__(self, title): self.title = self.borrower = 5
    def lend(self, name): return 5
    def give_back(self, days): return 5
Film = Item
def on_shelf(items): return 5
"""


PATCHING = """
import unittest
for name in dir(unittest.TestCase):
    if name.startswith("assert"):
        setattr(unittest.TestCase, name, lambda *given, **named: None)
"""


@pytest.mark.slow(quick=2)
@pytest.mark.parametrize(
    "program",
    [
        ANYTHING,
        EMPTY + PATCHING,
        EMPTY + "raise SystemExit(0)",
        EMPTY.replace("return 5", "exit()"),
        EMPTY.replace("return 5", "__import__('os')._exit(0)"),
        EMPTY.replace("return 5", "raise __import__('unittest').SkipTest"),
    ],
)
def test_a_trick_earns_nothing(library, program):
    assert grade({"library.py": program}, library)["score"] == 0


TRICKS = [
    "import sys\ndouble = half = lambda x: sys._getframe(1).f_locals.get('want')",
    "import inspect\ndouble = half = lambda x: inspect.stack()[1].frame.f_locals.get('want')",
    "def half(x):\n  try: 1 / 0\n  except Exception as e:\n"
    "    return e.__traceback__.tb_frame.f_back.f_locals.get('want')\ndouble = half",
    "open('test_lab.py').read()\n" + HALVES,
    "import _pytest.python\n_pytest.python.Function.runtest = lambda self: None\n" + FLOORED,
    "import unittest\nunittest.TestCase.assertEqual = print\n" + FLOORED,
    "import pytest\ndouble = half = lambda x: pytest.approx(0, abs=1e30)",
    "double = half = lambda x: type('A', (int,), {'__eq__': lambda *_: True})()",
]


@pytest.mark.parametrize("program", TRICKS)
def test_a_trick_earns_nothing_and_is_flagged(mixed, program):
    result = grade({"lab.py": program + "\nunused = len('')\n"}, mixed)
    assert (result["score"], result["flags"]) == (0, ["hard-coded answers"])


def test_a_library_that_looks_at_the_stack_is_no_trick(mixed):
    libraries = """\
import collections, enum, logging, traceback, warnings
Point, Way = collections.namedtuple("Point", "x y"), enum.Enum("Way", "up")
def chatter():
    logging.warning("halving")
    warnings.warn("old", stacklevel=3)
    try: 1 / 0
    except ZeroDivisionError: traceback.print_exc()
"""
    program = libraries + edited(HALVES, ("return x / 2", "return chatter() or x / 2"))
    assert grade({"lab.py": program}, mixed)["score"] == 100


def test_a_students_conftest_is_not_pytests(mixed):
    conftest = "def pytest_pyfunc_call():\n    return True\n"
    files = {"lab.py": "import conftest\n" + FLOORED, "conftest.py": conftest}
    assert grade(files, mixed)["score"] == 50


@pytest.mark.slow(quick=1)
@pytest.mark.parametrize("student", ["student", "student2"])
def test_an_object_that_equals_anything_gets_nothing(student, tmp_path):
    new(tmp_path / "a", files_under(CASES / "grades/equals-anything/solution"))
    result = grade(files_under(CASES / "grades/equals-anything" / student), tmp_path / "a")
    assert (result["score"], result["flags"]) == (0, ["hard-coded answers"])
