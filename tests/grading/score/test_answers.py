import os
import random
import subprocess
import sys

import pytest

from grader.authoring.folder import load

from support.generated_labs import lab_for
from support.grade_cases import GRADE_CASES, SIGNED_NUMBERS, set_case
from support.helpers import change, check, codes, grade, new
from support.output_labs import NUMBERS, PARITY, graded_case

SEEDS = range(int(os.environ.get("WSGRADE_SEEDS", 10)))


@pytest.mark.slow(quick=3)
@pytest.mark.parametrize(
    ("name", "score"),
    [
        *[("no-answer", 0), ("constant", 0), ("echo", 0), ("exit-message", 0), ("print-stub", 0)],
        *[("idle-menu", 36.25), ("pyramid", 38.06), ("reworded-verdict", 95), ("menu-once", 90)],
        *[("one-case", 90), ("extra-number", 90)],
    ],
)
def test_a_program_gets_the_grade_of_its_answers(name, score, tmp_path):
    result = graded_case(name, tmp_path)
    assert result["score"] == score
    assert sum(f["points"] for f in result["findings"] if f["code"] == "wording") <= 10


def test_a_number_written_otherwise_is_wording_with_both_texts(tmp_path):
    [found] = graded_case("trailing-zero", tmp_path, "student-cents")["findings"]
    assert (found["code"], found["points"]) == ("wording", 10)
    assert "Cost: $7.50\n" in found["example"]
    assert "7.5 is the right number, but it must be written 7.50" in found["example"]


def test_a_prompt_is_never_part_of_an_answer(tmp_path):
    [found] = graded_case("asking-helper", tmp_path)["findings"]
    assert (found["code"], found["points"]) == ("prompt", 10)
    assert '"Width: "' in found["example"]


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


@pytest.mark.slow(quick=1)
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


def test_a_sign_is_part_of_a_number(tmp_path):
    result = check(GRADE_CASES / "lost-minus/student", "-a", set_case("lost-minus", tmp_path))
    assert codes(result) == ["wrong-answer"]
    assert {one["score"] for one in result["checks"] if not one["passed"]} == {0}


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


@pytest.mark.slow(quick=3)
@pytest.mark.parametrize("seed", range(6))
def test_fixed_text_ranks_below_right_values_in_other_words(seed, tmp_path):
    solution, fixed, values = receipt(random.Random(seed))
    new(tmp_path / "a", {"lab.py": solution} | SIGNED_NUMBERS)
    guesses = "for n in range(-200, 500): print(n)"
    scores = [grade({"lab.py": p}, tmp_path / "a")["score"] for p in (fixed, guesses, values)]
    assert max(scores[:2]) <= 20 and scores[2] == 90
