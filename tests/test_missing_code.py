"""Code that was left out: the loose ends that it leaves, and the edits that put it back."""

import pytest
from helpers import built_in, edited, grade, new

from grader.authoring.folder import load
from grader.grading.feedback.catalogue import NUDGES
from grader.grading.repair.loose_ends import loose_ends
from grader.grading.source.program import Program


def ends_in(*lines):
    text = "def f(a, b):\n" + "".join(f" {line}\n" for line in lines)
    program = Program(built_in("wordsearch"), {"wordsearch.py": text.encode()})
    assert not program.broken
    return list(loose_ends(program).values())


@pytest.mark.parametrize(
    ("lines", "end"),
    [
        (["c = a + 1", "c = b", "return c"], ("unread", 2, "c")),
        (["for i in a:", " c = b.find(i)", "return -1"], ("unread", 3, "c")),
        (["if a:", " b += 1", " return a", "return b"], ("unread", 3, "b")),
        (["n = 0", "for i in a:", " if n == 9: print(i)"], ("unchanged", 4, "n")),
        (["for i in a:", " return i", " print(b)"], ("cuts off", 3, "")),
        (["a == b", "return a"], ("no effect", 2, "")),
    ],
)
def test_a_loose_end_is_found(lines, end):
    assert ends_in(*lines) == [end]


@pytest.mark.parametrize(
    "lines",
    [
        ["c = 0", "c = a", "return c"],
        ["last = a", "for i in b:", " print(last)", " last = i"],
        ["c = a", "while b:", " if b > 3:", "  c = b", "  break", " b -= 1", "return c"],
        ["global total", "total = a + b"],
        ["c = a", "try:", " c = int(b)", "except ValueError:", " pass", "return c"],
        ["def g(): return c", "c = a", "return g"],
        ["kept = []", "kept.append(a)", "return kept"],
        ["kept = []", "alias = kept", "fill(alias)", "return kept"],
        ['"""Says what it does."""', "yield a"],
    ],
)
def test_sound_code_has_none(lines):
    assert ends_in(*lines) == []


LAB = """\
def shout(text):
    return text.upper() + "!"

def greet(name, mark):
    return "Hello, " + shout(name) + mark

def spread(text, width):
    height = len(text) // width
    total = 0
    for row in range(height):
        total += ord(text[row * width]) % 7
    return total

def letters(text):
    sizes, size = [], 0
    for letter in text + " ":
        if letter == " ":
            sizes.append(size)
            size = 0
        else:
            size += 1
    return sizes

def first_over(values, limit):
    at = 0
    done = False
    while at < len(values) and not done:
        if values[at] > limit:
            done = True
        at += 1
    return at

def mean(first, second):
    return scaled(first + second, 1 / 2)

def scaled(number, by):
    return number * by
"""
LAB_TESTS = """\
assert greet("al", "?") == "Hello, AL!?"
assert greet("bo", ".") == "Hello, BO!."
assert spread("abcdef", 2) == 10
assert spread("zyx", 3) == 3
assert letters("ab c") == [2, 1]
assert letters("xyz") == [3]
assert first_over([1, 5, 2], 3) == 2
assert first_over([4, 1, 1, 9], 2) == 1
assert mean(2, 4) == 3
assert mean(1, 2) == 1.5
"""


@pytest.fixture(scope="module")
def lab(tmp_path_factory):
    folder = tmp_path_factory.mktemp("missing") / "a"
    new(folder, {"lab.py": LAB, "tests.py": LAB_TESTS})
    return load(str(folder))


def only_finding(program, lab):
    [found] = grade({"lab.py": program}, lab, search=True)["findings"]
    return found


@pytest.mark.parametrize(
    ("edit", "line", "kind"),
    [
        (("shout(name) + mark", "name + mark"), 5, "no call"),
        (("    height = len(text) // width\n", ""), 9, "start"),
        (('in text + " "', "in text"), 16, "range"),
        ((" and not done", ""), 27, "part"),
    ],
)
def test_what_was_left_out_is_put_back(lab, edit, line, kind):
    found = only_finding(edited(LAB, edit), lab)
    assert abs(found["line"] - line) <= 1
    assert (found["sure"], found["nudge"]) == (True, NUDGES[kind])


def test_a_guess_says_what_loose_end_it_saw(lab):
    own = "def letters(text):\n    words = text.split()\n    return [hash(0)]\n"
    found = only_finding(LAB + own, lab)
    assert (found["line"], found["sure"]) == (39, False)
    assert "Nothing uses the value that it gives to `words`." in found["nudge"]


def test_a_crash_may_be_put_down_to_another_line_and_still_names_its_own(lab):
    own = "def spread(text, width):\n    codes = map(ord, text)\n    return scaled(None, None)\n"
    found = only_finding(LAB + own, lab)
    assert (found["code"], found["line"], found["sure"]) == ("crash", 39, False)
    assert "The crash itself comes on line 37" in found["message"]


@pytest.mark.parametrize(
    "body",
    [
        "    if not text: return []\n" + '    elif text == "?": return [1]\n' * 600,
        f"    copy = {' + '.join(['text'] * 600)}\n    return [len(copy)]\n",
    ],
    ids=["elifs", "terms"],
)
def test_a_program_too_deep_to_search_is_still_graded(lab, body):
    files = {"lab.py": f"{LAB}def letters(text):\n{body}"}
    assert grade(files, lab, search=True)["score"] == grade(files, lab)["score"] == 80
