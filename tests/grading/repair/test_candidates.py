import pytest

from grader.authoring.folder import load
from grader.grading.feedback.nudges import NUDGES

from support.helpers import files_in, finding, grade, new
from support.mistakes import edited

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


def test_a_last_piece_that_is_left_out_is_put_back(lab):
    found = only_finding(edited(LAB, ('in text + " "', "in text")), lab)
    assert (found["line"], found["sure"], found["nudge"]) == (16, True, NUDGES["range"])


@pytest.mark.slow
def test_an_unproved_crash_gives_the_line_where_it_stopped(lab):
    own = "def spread(text, width):\n    codes = map(ord, text)\n    return scaled(None, None)\n"
    found = only_finding(LAB + own, lab)
    assert (found["code"], found["line"], found["sure"]) == ("crash", 37, False)


@pytest.mark.slow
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


@pytest.mark.slow
def test_missing_code_gets_its_line():
    result = grade(files_in("examples/several_faults"), search=True)
    for code, lines in {"wraps-edge": [40], "row-column-swapped": range(44, 53)}.items():
        assert (finding(result, code)["line"] in lines, finding(result, code)["sure"]) == (
            True,
            True,
        )
