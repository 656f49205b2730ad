"""With default settings, the grade is the one that an instructor would give."""

import random
import re
import shutil
import subprocess
import zipfile

import pytest
from helpers import (
    ROOT,
    change,
    check,
    codes,
    files_under,
    grade,
    new,
    other_python,
    write,
    wsgrade,
)

from grader.authoring.folder import load

CASES = ROOT / "tests/cases/grades"
NUMBERS = {"a.in": "3\n", "b.in": "8\n", "c.in": "21\n"}


def set_case(name, tmp_path):
    new(tmp_path / "a", files_under(CASES / name / "solution"))
    return tmp_path / "a"


def handout_of(folder):
    out = folder.with_name("handout.zip")
    assert wsgrade("handout", "-a", folder, "--out", out).returncode == 0
    with zipfile.ZipFile(out) as archive:
        archive.extractall(out.with_suffix(""))
    return out.with_suffix("")


@pytest.mark.parametrize(
    ("case", "scores"),
    [
        ("fixed-lines", [0]),
        ("other-words", [90, 90]),
        ("printed-float", [100]),
        ("windows-case", [100]),
        ("random", [100]),
        ("sleep", [100]),
        ("slower", [100]),
        ("debug-print", [100]),
        ("file-name-case", [95, 95]),
    ],
)
def test_each_case_gives_its_right_score(case, scores, tmp_path):
    folder = set_case(case, tmp_path)
    students = sorted((CASES / case).glob("student*"))
    assert [check(student, "-a", folder)["score"] for student in students] == scores


def test_a_sign_is_part_of_a_number(tmp_path):
    result = check(CASES / "lost-minus/student", "-a", set_case("lost-minus", tmp_path))
    assert codes(result) == ["wrong-answer"]
    assert {one["score"] for one in result["checks"] if not one["passed"]} == {0}


def test_a_file_name_in_another_case_is_named(tmp_path):
    result = check(CASES / "file-name-case/student", "-a", set_case("file-name-case", tmp_path))
    [found] = result["findings"]
    assert (found["line"], "Marks.txt" in found["example"]) == (2, True)


def test_output_pasted_from_a_terminal_is_recognised(tmp_path):
    done = wsgrade("new", tmp_path / "a", "--from", CASES / "typed-input/solution")
    assert (done.returncode, "typed" in done.stderr) == (2, True)


def receipt(chance):
    """Return a lab's solution, a program with only its fixed text, and one with only its values."""
    words = chance.sample(["Total", "Cost", "Area", "Speed", "Left over", "Score", "Mean"], 3)
    sums = chance.sample(["n * 7", "n + 100", "n * n + 1", "50 - 9 * n", "n / 4", "n * 1.5"], 3)
    count = chance.randint(1, 3)
    banner = [
        f"print({text!r})" for text in ["Welcome!", "=====", "Version 2"][chance.randint(0, 2) :]
    ]
    start, end = [*banner, "n = int(input('Number: '))"], ["print('Thank you, and goodbye')"]
    lines = [f"print('{word}:', {value})" for word, value in zip(words[:count], sums)]
    fixed = [f"print('{word}:')" for word in words[:count]]
    values = ["n = int(input())", *(f"print('I make it', {value})" for value in sums[:count])]
    return ("\n".join(one) for one in (start + lines + end, start + fixed + end, values))


@pytest.mark.parametrize("seed", range(6))
def test_fixed_text_ranks_below_right_values_in_other_words(seed, tmp_path):
    solution, fixed, values = receipt(random.Random(seed))
    new(tmp_path / "a", {"lab.py": solution} | NUMBERS)
    guesses = "for n in range(-200, 500): print(n)"
    scores = [grade({"lab.py": p}, tmp_path / "a")["score"] for p in (fixed, guesses, values)]
    assert max(scores[:2]) <= 20 and scores[2] == 90


def test_all_or_nothing_is_plain_diff(tmp_path):
    folder = set_case("other-words", tmp_path)
    change(folder / "assignment.toml", "all_or_nothing = false", "all_or_nothing = true")
    assert check(CASES / "other-words/student", "-a", folder)["score"] == 0


def test_verify_points_out_floats_that_are_compared_exactly(tmp_path):
    files = {"lab.py": "def third(x):\n    return x / 3\n"}
    new(tmp_path / "a", files | {"tests.py": "assert third(1) == 0.3333333333333333\n"})
    assert "float" in wsgrade("verify", "-a", tmp_path / "a").stdout


TODAY = """\
import datetime, time
n = int(input())
time.sleep(60 * n)
print(datetime.date.today(), datetime.datetime.now().strftime("%H:%M"), time.strftime("%Y"))
"""


def test_every_run_sees_the_clock_of_the_recording_and_sleep_moves_it(tmp_path):
    new(folder := tmp_path / "a", {"lab.py": TODAY} | NUMBERS)
    settings = re.sub(
        'clock = ".*?"', 'clock = "2019-12-31T23:55"', (folder / "assignment.toml").read_text()
    )
    write(folder, {"assignment.toml": settings})
    assert wsgrade("verify", "-a", folder, "--rewrite").returncode == 0
    assert [case.expected for case in load(str(folder)).cases if case.name in "ab"] == [
        "2019-12-31 23:58 2019\n",
        "2020-01-01 00:03 2020\n",
    ]
    assert grade({"lab.py": TODAY}, folder)["score"] == 100
    handout = write(handout_of(folder), {"lab.py": TODAY})
    assert re.search(r"the clock says .*2019", (handout / "handout.md").read_text())
    done = subprocess.run([other_python("3.9"), "check.pyz"], cwd=handout, capture_output=True)
    assert done.returncode == 0, done.stdout


def test_a_python_that_a_test_starts_has_the_same_date(tmp_path):
    tests = "import subprocess, lab\ndef test_it():\n"
    tests += "    done = subprocess.run(['python3', 'lab.py'], capture_output=True, text=True)\n"
    tests += "    assert int(done.stdout) == lab.year()\n"
    program = "import time\ndef year():\n    return time.gmtime().tm_year\n"
    program += "if __name__ == '__main__':\n    print(year())\n"
    new(tmp_path / "a", {"lab.py": program, "test_lab.py": tests})
    assignment = load(str(tmp_path / "a"))._replace(clock="2019-03-04T05:06")
    assert (
        grade({"lab.py": program.replace("print(year())", "print(2019)")}, assignment)["score"]
        == 100
    )
    fixed = program.replace("return time.gmtime().tm_year", "return 2019 + 0")
    fixed = fixed.replace("print(year())", "print(time.gmtime().tm_year)")
    assert grade({"lab.py": fixed}, assignment)["score"] == 100


DICE = "import random\nn = int(input())\nsmall = random.randint(1, 20)\n"
DICE += "big = random.randint(100, 999)\nprint(small + n, big)\n"


def test_the_usual_ways_to_draw_agree_and_another_order_is_flagged(tmp_path):
    new(folder := tmp_path / "a", {"lab.py": DICE} | NUMBERS)
    for way in ("randrange(1, 21)", "choice(range(1, 21))", "choices(range(1, 21))[0]"):
        assert grade({"lab.py": DICE.replace("randint(1, 20)", way)}, folder)["score"] == 100
    lines = DICE.splitlines()
    swapped = "\n".join([*lines[:2], lines[3], lines[2], lines[4]])
    assert grade({"lab.py": swapped}, folder)["flags"] == ["other random draws"]
    assert "flags" not in grade({"lab.py": DICE.replace("+ n", "- n")}, folder)
    text = (handout_of(folder) / "handout.md").read_text()
    assert text.index("randint(1, 20)") < text.index("randint(100, 999)")


def test_a_solution_with_its_own_seed_keeps_pythons_numbers(tmp_path):
    program = "import random\nrandom.seed(int(input()))\nprint(random.randint(1, 1000))\n"
    new(tmp_path / "a", {"lab.py": program} | NUMBERS)
    for case in load(str(tmp_path / "a")).cases:
        assert case.expected == f"{random.Random(int(case.input)).randint(1, 1000)}\n"


def test_a_run_near_its_limit_is_flagged(tmp_path):
    program = "print(int(input()) * 2)\n"
    new(folder := tmp_path / "a", {"lab.py": program, "a.in": "3\n"})
    change(folder / "assignment.toml", "cpu_seconds = 1", "cpu_seconds = 2")
    slow = "import time\nwhile time.process_time() < 1.6: pass\n" + program
    result = grade({"lab.py": slow}, folder)
    assert (result["score"], result["flags"]) == (100, ["near the time limit"])
    assert "flags" not in grade({"lab.py": program}, folder)


def as_an_earlier_release(folder, answers, has_clock=False):
    """It recorded the answers of the day, or those of its own stand-ins."""
    (folder / "observed.json").unlink()
    if not has_clock:
        settings = re.sub("(?m)^clock = .*\n", "", (folder / "assignment.toml").read_text())
        write(folder, {"assignment.toml": settings})
    for path in folder.glob("*/*.out"):
        path.write_text(answers)


@pytest.mark.parametrize("program", [TODAY, DICE])
@pytest.mark.parametrize("has_clock", [False, True])
def test_stored_answers_of_chance_or_the_clock_are_recorded_again(program, has_clock, tmp_path):
    new(folder := tmp_path / "a", {"lab.py": program} | NUMBERS)
    as_an_earlier_release(folder, "13 2026\n", has_clock)
    before = files_under(folder)
    assert grade({"lab.py": program}, folder)["score"] == 100
    assert files_under(folder) == before
    assert wsgrade("verify", "-a", folder, "--rewrite").returncode == 0
    assert "clock = " in (folder / "assignment.toml").read_text()
    assert grade({"lab.py": program}, folder)["score"] == 100


def test_a_stored_case_from_windows_is_recorded_again(tmp_path):
    folder = set_case("windows-case", tmp_path)
    as_an_earlier_release(folder, "You lose.\n")
    for path in folder.glob("*/*.in"):
        shutil.copy(CASES / "windows-case/solution" / path.name, path)
    assert check(CASES / "windows-case/student", "-a", folder)["score"] == 100


@pytest.mark.parametrize(
    "values",
    [[3, -1, -2, -4, 5, 6], [-1, -2, 3, -4, 5, 6], [-1, 2, -3, 4, -5, 6], [-1, -2, 3, 4, 5, -6]],
)
@pytest.mark.parametrize(
    "form", ["assert size({0}) == {1}", "def test_{1}(): assert size({0}) == {1}"]
)
def test_a_loop_that_is_endless_on_some_inputs_costs_only_those(values, form, tmp_path):
    solution = "def size(n):\n    return abs(n)\n"
    main = "if __name__ == '__main__':\n    print(size(int(input())))\n"
    files = {f"{place}.in": f"{value}\n" for place, value in enumerate(values)}
    files["tests.py"] = "".join(form.format(value, abs(value)) + "\n" for value in values)
    new(tmp_path / "a", files | {"lab.py": solution + main})
    looping = "def size(n):\n    while n < 0:\n        pass\n    return n\n"
    assert grade({"lab.py": looping + main}, tmp_path / "a")["score"] == 50


def test_calls_after_two_endless_ones_are_still_graded(tmp_path):
    files = {"lab.py": "def size(n):\n    return abs(n)\n", "t.py": "assert size(7) == 7\n"}
    new(tmp_path / "a", files)
    settings = tmp_path / "a/assignment.toml"
    rows = ", ".join(f"{{ args = [{n}], returns = {abs(n)} }}" for n in (-1, -2, 3, -4, 5, 6, 8))
    settings.write_text(f"{settings.read_text()}calls = [{rows}]\n")
    looping = "def size(n):\n    while n < 0:\n        pass\n    return n\n"
    assert grade({"lab.py": looping}, tmp_path / "a")["score"] == 62.5


def test_a_helper_with_its_ending_twice_is_found_and_our_folder_is_never_shown(tmp_path):
    files = {"lab.py": "from shapes import area\nprint(area(int(input())))\n"}
    helper = "def area(n):\n    return n * n\n"
    new(tmp_path / "a", files | {"shapes.py": helper} | NUMBERS, "--program", "lab.py")
    assert grade(files | {"shapes-3.py.py": helper}, tmp_path / "a")["score"] == 100
    result = grade(files | {"shapes.py": "size = 1\n"}, tmp_path / "a")
    assert "from 'shapes' (shapes.py)" in result["findings"][0]["example"]
