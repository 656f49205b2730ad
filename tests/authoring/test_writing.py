import re
import tomllib

import pytest

from grader.authoring.folder import load
from grader.authoring.writing import updated_bugs

from support.helpers import ROOT, write, wsgrade
from support.mistakes import edited

COMMENTED = """\
# Ana's lab: don't share
format = 1
title = "Lab"  # the gradebook's column
program = "lab.py"

[output]
answer_points = 5
exact_points = 0
prompts = [  # what's asked
    "Old: ",  # the student's only prompt ]
]

[functions]
points = 10

# Week 3's function
[functions.double]  # "twice"
parameters = ["n"]
calls = [
    # it's shown
    { args = [2], returns = 4 },  # Ana's example
    { args = [5], returns = 10, hidden = true }  # Ben's
]

[functions.half]
parameters = ["n"]
[[functions.half.calls]]  # one table's worth
args = [8]
returns = 4
# That's all
"""


CHANGED = "def double(n):\n    return 3 * n\ndef half(n):\n    return n // 4\nprint(input('N: '))\n"


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_rewrite_keeps_every_comment_in_its_place(tmp_path, newline):
    files = {"solution/lab.py": CHANGED, "public/a.in": "1\n", "hidden/.keep": ""}
    write(tmp_path, files | {"assignment.toml": COMMENTED.replace("\n", newline)})
    assert wsgrade("verify", "-a", tmp_path, "--rewrite").returncode == 0
    expected = edited(
        COMMENTED,
        ('"Old: "', '"N: "'),
        ("returns = 4 }", "returns = 6 }"),
        ("10, hidden = true }", "15, hidden = true }"),
        ("returns = 4\n", "returns = 2\n"),
    )
    written = (tmp_path / "assignment.toml").read_bytes().decode()
    assert re.sub('clock = ".*\n', "", written) == expected.replace("\n", newline)


def test_rewrite_adds_to_a_table_that_is_written_on_one_line(tmp_path):
    settings = 'format = 1\ntitle = "L"\nprogram = "lab.py"\n'
    settings += "output = { answer_points = 5, exact_points = 0 }\n"
    files = {"solution/lab.py": CHANGED, "public/a.in": "1\n", "hidden/.keep": ""}
    write(tmp_path, files | {"assignment.toml": settings})
    assert wsgrade("verify", "-a", tmp_path, "--rewrite").returncode == 0
    assert load(str(tmp_path)).output[:2] == (5, 0)
    assert load(str(tmp_path)).output.prompts == ["N: "]


def test_rewrite_keeps_the_bugs_that_stay_as_they_were_typed():
    old = (
        (ROOT / "assignments/wordsearch/bugs.toml")
        .read_text()
        .replace("[[bug]]", "[[bug]]  # Al's")
    )
    gone, *kept = load("wordsearch").bugs
    bugs = [*kept, gone._replace(code="def parse_word(): return '''a'''\n")]
    new = updated_bugs(bugs, old)
    assert [tuple(bug.values()) for bug in tomllib.loads(new)["bug"]] == bugs
    assert new.count("# Al's") == old.count("# Al's")
    assert old[old.index("[[bug]]", old.index(gone.hint)) :] in new
