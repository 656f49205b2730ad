"""score/answers.py: output is graded by its answers."""

import os
import subprocess
import sys

import pytest
from generated_labs import lab_for
from helpers import ROOT, change, codes, files_in, finding, grade, new, wsgrade

from grader.authoring.folder import load

CASES = ROOT / "tests/cases/output"
SEEDS = range(int(os.environ.get("WSGRADE_SEEDS", 10)))


def case_lab(name, tmp_path):
    assert wsgrade("new", tmp_path / name, "--from", CASES / name / "solution").returncode == 0
    return tmp_path / name


def graded(name, tmp_path, student="student", search=False):
    return grade(files_in(CASES / name / student), case_lab(name, tmp_path), search)


@pytest.mark.parametrize(
    ("name", "score"),
    [
        *[("no-answer", 0), ("constant", 0), ("echo", 0), ("exit-message", 0), ("print-stub", 0)],
        *[("idle-menu", 36.25), ("pyramid", 38.06), ("reworded-verdict", 95), ("menu-once", 90)],
        *[("one-case", 90), ("extra-number", 90)],
    ],
)
def test_a_program_gets_the_grade_of_its_answers(name, score, tmp_path):
    result = graded(name, tmp_path)
    assert result["score"] == score
    assert sum(f["points"] for f in result["findings"] if f["code"] == "wording") <= 10


def test_strengthen_keeps_the_names_of_constants(tmp_path):
    lab = case_lab("named-constants", tmp_path)
    assert "new checks" in wsgrade("strengthen", "-a", lab, "--accept", "all").stdout
    assert grade(files_in(CASES / "named-constants/student"), lab)["score"] == 100


@pytest.mark.parametrize(
    ("name", "theirs", "ours"),
    [
        ("coin", "randint(0, 1)", "choice(['heads', 'tails'])"),
        ("random-range", "randint(1, 9)", "randint(0, 9)"),
    ],
)
def test_another_draw_is_named_and_flagged(name, theirs, ours, tmp_path):
    result = graded(name, tmp_path, search=True)
    [found] = result["findings"]
    assert f"you draw {theirs}, where our solution draws {ours}" in found["example"]
    assert "fix" not in found
    assert "other random draws" in result["flags"]


def test_a_number_written_otherwise_is_wording_with_both_texts(tmp_path):
    [found] = graded("trailing-zero", tmp_path, "student-cents")["findings"]
    assert (found["code"], found["points"]) == ("wording", 10)
    assert "Cost: $7.50\n" in found["example"]
    assert "7.5 is the right number, but it must be written 7.50" in found["example"]


def test_a_prompt_is_never_part_of_an_answer(tmp_path):
    [found] = graded("asking-helper", tmp_path)["findings"]
    assert (found["code"], found["points"]) == ("prompt", 10)
    assert '"Width: "' in found["example"]


def test_not_asking_again_is_named_as_that(tmp_path):
    [found] = graded("no-second-prompt", tmp_path)["findings"]
    assert found["title"] == "Your program does not ask again"


PARITY = 'n = int(input())\nprint("even" if n % 2 == 0 else "odd")\nprint("Half:", n / 2)\n'
NUMBERS = {f"c{n}.in": f"{n}\n" for n in (3, 4, 7, 10)}


def test_the_reading_is_shown_and_can_be_narrowed(tmp_path):
    said = new(tmp_path / "lab", {"lab.py": PARITY, **NUMBERS})
    assert "[[odd]]\n    Half: [[1.5]]" in said
    wrong_half = {"lab.py": PARITY.replace("n / 2", "n * 2")}
    result = grade(wrong_half, tmp_path / "lab")
    assert result["score"] == 45
    assert "1 of 2 answers right" in finding(result, "wrong-answer")["example"]
    change(tmp_path / "lab/assignment.toml", "answers = []", 'answers = ["Half"]')
    assert "odd\n    Half: [[1.5]]" in wsgrade("verify", "-a", tmp_path / "lab").stdout
    assert grade(wrong_half, tmp_path / "lab")["score"] == 0


def test_layout_can_be_the_task(tmp_path):
    table = 'n = int(input())\nprint(f"{n:>5}{n * n:>8}")\n'
    new(tmp_path / "lab", {"lab.py": table, **NUMBERS})
    unaligned = {"lab.py": "n = int(input())\nprint(n, n * n)\n"}
    assert grade(unaligned, tmp_path / "lab")["score"] == 90
    change(tmp_path / "lab/assignment.toml", "layout = false", "layout = true")
    assert grade(unaligned, tmp_path / "lab")["score"] == 0


def test_a_verdict_in_the_students_own_words_counts_and_is_flagged(tmp_path):
    new(tmp_path / "lab", {"lab.py": PARITY, **NUMBERS})
    own = PARITY.replace('"even"', '"splits"').replace('"odd"', '"leaves one"')
    result = grade({"lab.py": own}, tmp_path / "lab")
    assert (result["score"], result["flags"]) == (90, ["verdict in own words"])
    swapped = grade({"lab.py": PARITY.replace("== 0", "== 1")}, tmp_path / "lab")
    assert (swapped["score"], swapped.get("flags")) == (45, None)


def test_guesses_and_an_echo_with_a_fixed_verdict_earn_little(tmp_path):
    leap = 'y = int(input())\nprint(y, "is leap" if y % 4 == 0 else "is not leap")\n'
    new(tmp_path / "leap", {"lab.py": leap, **NUMBERS})
    assert grade({"lab.py": 'print(input(), "is not leap")\n'}, tmp_path / "leap")["score"] == 0
    new(tmp_path / "twice", {"lab.py": 'print("Twice:", int(input()) * 2)\n', **NUMBERS})
    guesses = 'n = int(input())\nfor k in range(n, n + 20):\n    print("Maybe", k)\n'
    assert grade({"lab.py": guesses}, tmp_path / "twice")["score"] < 10


def test_a_written_file_is_read_in_the_same_way(tmp_path):
    writer = 'n = int(input())\nopen("out.txt", "w").write(f"Square: {n * n}\\nCube: {n**3}\\n")\n'
    new(tmp_path / "lab", {"lab.py": writer, **NUMBERS})
    assert grade({"lab.py": writer.replace("Square:", "n^2 is")}, tmp_path / "lab")["score"] == 90
    assert grade({"lab.py": writer.replace("n**3", "n**4")}, tmp_path / "lab")["score"] == 45


def test_changes_to_a_function_that_no_check_calls_are_not_caught(tmp_path):
    """Here each rerun of the program fails, whatever is changed."""
    once = (
        'import sys\nsys.runs = getattr(sys, "runs", 0) + 1\nprint(int(input()) * (sys.runs < 5))\n'
    )
    new(tmp_path / "lab", {"lab.py": "def spare(n):\n    return n + 1\n" + once, **NUMBERS})
    assert "line 2:  return n - 1" in wsgrade("verify", "-a", tmp_path / "lab").stdout


@pytest.mark.parametrize("seed", SEEDS)
def test_the_promises_hold_on_a_generated_lab(seed, tmp_path):
    lab = lab_for(seed)
    new(tmp_path / "lab", lab.materials)
    assignment = load(str(tmp_path / "lab"))

    def result_of(program):
        return grade({"lab.py": program}, assignment)

    # Right on all inputs but one: each of the others has all its points.
    odd_one = lab.inputs[0].split()[0]
    partly = lab.program().replace("\nb = ", f"\nassert a != {odd_one}\nb = ")
    exact = [check for check in result_of(partly)["checks"] if check["passed"]]
    assert len(exact) >= 4
    assert all(check["score"] == check["max_score"] for check in exact)

    for style in (1, 2):
        relabelled = result_of(lab.program(style))
        assert relabelled["score"] >= 90, lab.program() + lab.program(style)
        assert "wrong-answer" not in codes(relabelled)
    for style, place in zip((0, 1, 2, 0), range(len(lab.values))):
        assert result_of(lab.program(style, wrong=place))["score"] < 90, (
            lab.program() + lab.program(style, place)
        )

    command = [sys.executable, "-c", lab.program()]
    first = subprocess.run(command, input=lab.inputs[0], capture_output=True, text=True).stdout
    echo = "for _ in range(3):\n    print(input())\n"
    for idle in (f"print({first!r}, end='')\n", echo, lab.program(print_values=False)):
        assert result_of(idle)["score"] <= 20, idle
