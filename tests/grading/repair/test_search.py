import shutil

import pytest

from grader.grading.feedback.nudges import NUDGES

from support.helpers import change, edited, files_in, finding, grade, submission, write, wsgrade
from support.mistakes import FIND_AGAIN, FIND_LOOP, SOLUTIONS, SUBMISSIONS, THOROUGH

# The solution, the mistake, and the line to point at.
MISTAKES = {
    "comparison": ("find", ("len(word) > size", "len(word) >= size"), 41),
    "range": ("find", ("- 1, -1, -1", "- 1, 0, -1"), 17),
    "plus one": ("find", ('count(" ") + 1', 'count(" ")'), 69),
    "operator": ("walk", ("y = start // side", "y = start / side"), 69),
    "variable": ("find", ("reverse_string(text)", "reverse_string(puzzle)"), 39),
    "print for return": ("find", ("    return backwards", "    print(backwards)"), 19),
    "indentation": ("find", ("    return backwards", "        return backwards"), 19),
    "missing increment": (
        "walk",
        ("        out = out + s[i]\n        i += 1\n", "        out = out + s[i]\n"),
        29,
    ),
    "missing start": ("find", ('    result = ""\n', ""), 23),
    "result thrown away": ("find", ("text = reverse_string(text)", "reverse_string(text)"), 39),
    "wording": ("find", (" column: ", " col: "), 57),
    "trailing space": ("walk", ("not found", "not found "), 72),
}


@pytest.mark.slow
@pytest.mark.parametrize("name", MISTAKES)
def test_one_mistake_is_one_finding_at_its_line(name):
    solution, edit, line = MISTAKES[name]
    files = submission(edit, solution=solution)
    result = grade(files, search=True)
    [found] = result["findings"]
    assert abs(found["line"] - line) <= 1 and found["sure"] and found["nudge"] and found["fix"]
    assert grade(files)["score"] == result["score"] < 100
    assert grade(files | result["repaired"])["score"] == 100


def findings_in(style, edit):
    """Leave out that the program's helpers have no asserts of their own."""
    program = edited((SUBMISSIONS / f"with_{style}.py").read_text(), edit)
    result = grade({"wordsearch.py": program, "wstests.py": THOROUGH}, search=True)
    return [found for found in result["findings"] if found["code"] != "too-few-tests"]


ACROSS = "across.find(backwards)"


@pytest.mark.slow
@pytest.mark.parametrize(
    ("style", "edit", "line", "kind"),
    [
        ("flips", ("(spot + len(target) - 1)", "(spot + len(target))"), 34, "plus one"),
        ("flips", ("reverse_string(turned)", "reverse_string(puzzle)"), 55, "variable"),
        ("flips", ("str(col)", "col"), 41, "type"),
        ("lines", ("        number += 1\n", ""), 13, "no step"),
        ("lines", (f"{ACROSS} + len(word) - 1", ACROSS), 82, "other end"),
    ],
)
def test_mistakes_are_proved_in_programs_of_other_shapes(style, edit, line, kind):
    [found] = findings_in(style, edit)
    assert (found["line"], found["sure"], found["nudge"]) == (line, True, NUDGES[kind])


def test_edits_that_only_stop_a_crash_do_not_crowd_out_the_repair():
    [found] = findings_in("bars", ("range(index)", "range(index + 1)"))
    assert (found["line"], found["sure"]) == (6, True)


def test_an_edit_that_only_cuts_off_a_branch_proves_nothing():
    # `elif up < -1` would cure the DOWN words, which the UP branch takes for its own.
    twice = "up = down = search(transposed, word, row_len)"
    both = "up = search(transposed, reverse, row_len)\n    down = search(transposed, word, row_len)"
    found = findings_in("four_finds", (both, twice))
    assert found and not any(one["line"] for one in found)


@pytest.mark.slow
def test_two_mistakes_are_two_findings_ranked_by_cost():
    files = submission(
        ("words = input().strip()", 'words = input("Words? ").strip()'), MISTAKES["range"][1]
    )
    files["wordsearch.py"] = files["wordsearch.py"].replace("\n", "\r\n")
    result = grade(files, search=True)
    assert [(f["code"], f["line"]) for f in result["findings"]] == [
        ("wrong-answer", 17),
        ("prompt", 63),
    ]
    assert result["repaired"] == {"wordsearch.py": SOLUTIONS["find"].replace("\n", "\r\n")}
    assert grade(files, search=True) == result
    lost = {check["name"] for check in result["checks"] if check["score"] < check["max_score"]}
    assert {name for found in result["findings"] for name in found["checks"]} == lost


@pytest.mark.parametrize(
    ("edit", "code", "line"),
    [
        (
            ("    words = input()", "    print(len(puzzle))\n    words = input()"),
            "extra-output",
            63,
        ),
        (("\n    main()", "\n    print(main())"), "extra-output", 74),
        (("words = input()", "words = input(str(2) + '? ')"), "prompt", 63),
        (("            print()", "            print('', '')"), "trailing-space", 67),
        (("words = input().strip()", "words = input()"), "no-strip", 63),
    ],
)
def test_output_knows_its_line_without_any_search(edit, code, line):
    assert finding(grade(submission(edit)), code)["line"] == line


def test_a_check_that_is_missing_is_proved(brief, tmp_path):
    write(tmp_path, submission((FIND_LOOP + FIND_AGAIN, "")))
    report = wsgrade("check", tmp_path, "-a", brief).stdout
    assert "wordsearch.py, line 40:  at = text.find(word)" in report


def test_without_proof_only_the_function_is_named(brief, tmp_path):
    write(tmp_path, submission(("range(4)", "map(ord, chr(0))")))
    report = wsgrade("check", tmp_path, "-a", brief).stdout
    assert "somewhere in find_word or what it calls" in report
    assert "wordsearch.py, line" not in report and "The fix" not in report


@pytest.mark.slow
def test_a_second_mistake_is_not_placed_in_the_function_that_was_repaired():
    files = files_in("assignments/wordgrid/solution")
    files["wordgrid.py"] = edited(
        files["wordgrid.py"],
        ("len(word) > len(best)", "len(word) >= len(best)"),
        ('len("".join(found))', 'len(" ".join(words))'),
    )
    lines = files["wordgrid.py"].splitlines()
    found = {"fix" in f: f for f in grade(files, "wordgrid", search=True)["findings"]}
    assert "len(word) >= len(best)" in lines[found[True]["line"] - 1]
    assert "Total length" in found[False]["title"] and not found[False]["line"]


def test_a_function_that_passes_every_call_is_not_blamed():
    result = grade(
        submission(("find_word(puzzle, parse", "find_word(reverse_string(puzzle), parse"))
    )
    assert result["findings"] and not any(f["function"] for f in result["findings"])


@pytest.mark.parametrize(
    ("detail", "line", "fix"),
    [("symptom", False, False), ("line", True, False), ("fix", True, True)],
)
def test_the_setting_chooses_what_students_see(brief, tmp_path, detail, line, fix):
    folder = shutil.copytree(brief, tmp_path / "a")
    change(folder / "assignment.toml", 'detail = "line"', f'detail = "{detail}"')
    write(
        tmp_path / "class",
        {"ana_1001_5001_wordsearch.py": submission(MISTAKES["range"][1])["wordsearch.py"]},
    )
    wsgrade("class", tmp_path / "class", "--out", tmp_path / "out", "-a", folder)
    shutil.unpack_archive(tmp_path / "out/canvas-feedback.zip", tmp_path / "back")
    for path in (tmp_path / "out/reports/ana-1001.html", *(tmp_path / "back").iterdir()):
        assert ("line 17" in path.read_text(), "- 1, -1, -1" in path.read_text()) == (line, fix)
    page = (tmp_path / "out/index.html").read_text()
    assert "- 1, -1, -1" in page and "one edit from a higher score" in page


@pytest.mark.slow
def test_an_endless_loop_is_proved_though_it_hid_a_mistake_that_is_not():
    files = submission(MISTAKES["missing increment"][1], ('"UP": 2, ', ""), solution="walk")
    first, second = grade(files, search=True)["findings"][:2]
    assert first["sure"] and abs(first["line"] - 29) <= 1
    assert (second["code"], second["line"]) == ("direction-missed", None)
