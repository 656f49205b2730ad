"""The faulty line is found by experiment, and only staff see the edit."""

import shutil

import pytest
from helpers import change, edited, files_in, finding, grade, submission, write, wsgrade
from mistakes import FIND_AGAIN, FIND_LOOP, SOLUTIONS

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


@pytest.mark.parametrize("name", MISTAKES)
def test_one_mistake_is_one_finding_at_its_line(name):
    solution, edit, line = MISTAKES[name]
    files = submission(edit, solution=solution)
    result = grade(files, search=True)
    [found] = result["findings"]
    assert abs(found["line"] - line) <= 1 and found["sure"] and found["nudge"] and found["fix"]
    assert grade(files)["score"] == result["score"] < 100
    assert grade(files | result["repaired"])["score"] == 100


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
    assert "Your own assert on line 8" in result["findings"][0]["message"]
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


def test_without_proof_a_line_is_only_a_guess(brief, tmp_path):
    write(tmp_path, submission(("range(4)", "map(ord, chr(0))")))
    report = wsgrade("check", tmp_path, "-a", brief).stdout
    assert "wordsearch.py, perhaps line" in report and "only our best guess" in " ".join(
        report.split()
    )
    assert "wordsearch.py, line" not in report and "The fix" not in report
    quick = wsgrade("check", tmp_path, "-a", brief, "--quick").stdout
    assert "somewhere in find_word or what it calls" in quick


def test_a_second_mistake_is_not_placed_in_the_function_that_was_repaired():
    files = files_in("assignments/wordgrid/solution")
    files["wordgrid.py"] = edited(
        files["wordgrid.py"],
        ("len(word) > len(best)", "len(word) >= len(best)"),
        ('len("".join(found))', 'len(" ".join(words))'),
    )
    lines = files["wordgrid.py"].splitlines()
    found = {f["sure"]: f for f in grade(files, "wordgrid", search=True)["findings"]}
    assert "len(word) >= len(best)" in lines[found[True]["line"] - 1]
    assert "Total length" in lines[found[False]["line"] - 1]
    assert not found[False]["remarks"]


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
