"""What students download."""

import json
import re
import shlex
import shutil
import subprocess
import sys
import tomllib
import zipfile

import pytest
from helpers import (
    ROOT,
    check,
    codes,
    files_in,
    new,
    other_python,
    refusal,
    submission,
    write,
    wsgrade,
)
from hypothesis import given
from hypothesis import strategies as st

from grader.authoring.folder import load
from grader.authoring.handout.finishing import finished
from grader.grading.shell import command_line


@pytest.fixture
def desk(term, tmp_path):
    return shutil.copytree(term / "handout", tmp_path / "my work")


def on_3_9(folder, command):
    python = f"{other_python('3.9')} -S"
    return subprocess.run(
        command.replace("python3", python), shell=True, cwd=folder, capture_output=True, text=True
    )


def test_the_commands_work_as_typed(desk):
    write(desk, submission())
    commands = (desk / "handout.md").read_text().split("## Checking your work")[1].split("```")[1]
    assert commands.count("python3") == 4
    for command in commands.strip().splitlines():
        done = on_3_9(desk, command)
        assert (done.returncode, done.stderr) == (0, "")
    assert "Only the server grades the other" in done.stdout


def test_the_untouched_starter_scores_nothing(desk):
    assert json.loads(on_3_9(desk, "python3 check.pyz --json").stdout)["score"] == 0


@pytest.mark.parametrize(
    "edits",
    [
        [("puzzle = input()", 'puzzle = input("? ")'), ("at = len(text) - 1 - at", "pass")],
        [("text.find(word, at + 1)", "text.find(word, at)")],
        [("    return backwards", "    return string[::-1]"), ("input().strip()", "input()")],
    ],
)
def test_check_pyz_agrees_with_the_server_on_public_checks(term, desk, edits):
    write(desk, submission(*edits))
    theirs, ours = (
        json.loads(on_3_9(desk, "python3 check.pyz --json").stdout),
        check(desk, "-a", term / "p2"),
    )
    assert sorted(c for c in codes(theirs) if c != "not-run") == sorted(codes(ours)) != []
    assert {f["example"] for f in theirs["findings"] if f["code"] != "not-run"} == {
        f["example"] for f in ours["findings"]
    }
    assert "repaired" not in theirs and not any("fix" in found for found in theirs["findings"])
    public = [c for c in ours["checks"] if not c["hidden"] and not c["name"].startswith("bugs in")]
    ran = [check for check in theirs["checks"] if not check["skipped"]]
    assert ran == [c for c, own in zip(public, theirs["checks"], strict=True) if not own["skipped"]]
    assert (ran != theirs["checks"]) == ("timeout" in codes(ours)) == ("not-run" in codes(theirs))


def test_the_handout_holds_no_secret(term):
    texts = []
    for path in (term / "handout.zip", term / "handout/check.pyz"):
        with zipfile.ZipFile(path) as archive:
            texts += [
                name + archive.read(name).decode(errors="replace") for name in archive.namelist()
            ]
    everything = "\n".join(texts)
    bugs = tomllib.loads((term / "p2/bugs.toml").read_text())["bug"]
    secrets = [
        "86753091",
        *(
            repr(call.args[0])[1:-1]
            for call in load(str(term / "p2")).functions[1].calls
            if call.hidden
        ),
        "correct(",
        *(bug["code"].splitlines()[-1] for bug in bugs if "#" in bug["code"].splitlines()[-1]),
    ]
    secrets += [path.read_text()[:20] for path in (term / "p2/hidden").iterdir()]
    for name in ("wordsearch.py", "wstests.py"):
        secrets += [
            line.strip()
            for line in (ROOT / name).read_text().splitlines()
            if line.startswith("    ") and len(line.strip()) > 35
        ]
    assert len(secrets) > 80
    assert "WAQHGTTWEE" in everything
    assert [secret for secret in secrets if secret in everything] == []


def test_the_handout_states_every_rule_that_is_graded(term):
    text = (term / "handout/handout.md").read_text()
    rules = tomllib.loads((term / "p2/assignment.toml").read_text())["rules"]
    assert all(f"`{name}`" in text for name in rules["banned_calls"] + rules["allowed_imports"])
    assert all(f"No {name}" in text for name in rules["banned"])
    assert "| **Total** | **100** |" in text
    assert "{{" not in text


@pytest.mark.parametrize("name", ["wordgrid", "wordframe"])
def test_the_other_assignments_have_handouts(tmp_path, name):
    assert wsgrade("handout", "-a", name, "--out", tmp_path / "h.zip").returncode == 0
    shutil.unpack_archive(tmp_path / "h.zip", tmp_path)
    assert on_3_9(tmp_path, "python3 check.pyz").returncode == 1
    write(tmp_path, files_in(f"assignments/{name}/solution"))
    assert on_3_9(tmp_path, "python3 check.pyz").returncode == 0


def test_only_a_zip_that_is_as_we_made_it_is_replaced(brief, tmp_path):
    command = ["handout", "-a", brief, "--out", tmp_path / "h.zip"]
    assert wsgrade(*command).returncode == wsgrade(*command).returncode == 0
    with zipfile.ZipFile(tmp_path / "h.zip", "a") as archive:
        archive.writestr("syllabus.txt", "mine")
    assert "already there" in refusal(*command)


def handed_out(files, tmp_path, *arguments):
    """Return the folder into which a lab's handout has been unpacked."""
    if isinstance(files, str):
        done = wsgrade("new", tmp_path / "lab", "--from", ROOT / files, *arguments)
        assert done.returncode == 0, done.stderr
    else:
        new(tmp_path / "lab", files)
    assert wsgrade("handout", "-a", tmp_path / "lab", "--out", tmp_path / "h.zip").returncode == 0
    shutil.unpack_archive(tmp_path / "h.zip", tmp_path / "desk")
    return tmp_path / "desk"


def page_of(files, tmp_path):
    return (handed_out(files, tmp_path) / "handout.md").read_text()


FRUIT = {"a.in": "apple", "b.in": "plum", "c.in": "pear", "d.in": "fig"}
IN_A_FUNCTION = """def main():
    costs = dict(apple=3, plum=17, pear=5, fig=41)
    fee = 25
    print(costs[input()] + fee)
main()
"""
AS_IFS = """fruit = input()
if fruit == "apple":
    cost = 3
elif fruit == "plum":
    cost = 17
elif fruit == "pear":
    cost = 5
else:
    cost = 41
print(cost)
"""


@pytest.mark.parametrize(
    ("files", "told"),
    [
        ("tests/cases/handout/price-table", ["'plum': 17", "'fig': 41"]),
        (FRUIT | {"shop.py": IN_A_FUNCTION}, ["plum=17", "fee = 25"]),
        (
            FRUIT | {"shop.py": AS_IFS},
            ["cost = 17  # when fruit == 'plum'", "cost = 41  # otherwise"],
        ),
        (FRUIT | {"shop.py": "print({'fig': 41, 'plum': 17}.get(input(), 3))"}, ["'fig': 41"]),
    ],
)
def test_data_that_hidden_checks_need_is_in_the_handout(files, told, tmp_path):
    page = page_of(files, tmp_path)
    assert [text for text in told if text not in page] == []


def test_data_that_no_check_needs_is_not(tmp_path):
    program = 'def top(xs):\n    return max(xs)\nif __name__ == "__main__":\n    xs = [31313, 5]\n'
    tests = "assert top([2, 3]) == 3\nassert top([31313, 5]) == 31313\n"
    assert "31313" not in page_of({"lab.py": program, "tests.py": tests}, tmp_path)


ROLLS = """import random
def roll():
    return random.randint(1, 6)
for _ in range(int(input())):
    print(random.choice("HT"), roll())
"""


def test_an_order_of_draws_is_stated_if_every_run_has_it(tmp_path):
    page = page_of({"lab.py": ROLLS, "a.in": "1", "b.in": "3"}, tmp_path)
    assert "in this order**: `random.choice('HT')`, then `random.randint(1, 6)`" in page


def test_no_order_of_draws_is_stated_if_runs_differ(tmp_path):
    page = page_of("tests/cases/handout/order-of-draws", tmp_path)
    assert "in this order" not in page and ", then" not in page
    assert "The example draws `random.randint(1, 6)` 2 times" in page


@pytest.mark.parametrize("name", ["wordsearch", "wordgrid", "wordframe"])
def test_the_example_is_whole(name, tmp_path):
    assert wsgrade("handout", "-a", name, "--out", tmp_path / "h.zip").returncode == 0
    page = zipfile.ZipFile(tmp_path / "h.zip").read("handout.md").decode()
    assert f"```\n{load(name).cases[0].expected}```" in page
    if name == "wordsearch":
        code = page.split("```python\n")[1].split("```")[0].splitlines()
        said = [(eval(line), int(re.search(r"# (-?\d)", line)[1])) for line in code]
        assert (-1, -1) in said and all(got == told for got, told in said)


@pytest.mark.parametrize(
    ("example", "arguments"),
    [
        ("library/solution", []),
        ("change/solution", []),
        ("rainfall/solution", []),
        ("calculator/course", ["--starter", "starter"]),
    ],
)
def test_a_finished_starter_passes_check_pyz_and_runs_the_handouts_code(
    example, arguments, tmp_path
):
    desk = handed_out(f"examples/{example}", tmp_path, *arguments)
    assignment = load(str(tmp_path / "lab"))
    write(desk, finished(assignment, assignment.starter))
    for name in (name for name in assignment.files if not name.endswith(".py")):
        assert f"write `{name}`" in (desk / "handout.md").read_text()
        write(desk, {name: "My notes."})
    assert subprocess.run([sys.executable, "-S", "check.pyz"], cwd=desk).returncode == 0
    head = "".join(f"from {n[:-3]} import *\n" for n in assignment.code_files if n.endswith(".py"))
    for code in re.findall(r"(?s)```python\n(.*?)```", (desk / "handout.md").read_text()):
        code = re.sub(r"(.*)  # raises (\w+)", r"try: \1; assert False\nexcept \2: pass", code)
        if ">>>" not in code:
            assert subprocess.run([sys.executable, "-c", head + code], cwd=desk).returncode == 0


@given(st.lists(st.text(st.sampled_from("a '\"$\\>%*"), max_size=5), max_size=3))
def test_a_command_means_the_same_as_typed(words):
    assert shlex.split(command_line(words)) == words
    assert not command_line(words, windows=True).startswith("'")
    if not set("".join(words)) & set('"$\\%'):
        assert command_line(words) == command_line(words, windows=True)
