"""On unfinished work with several mistakes, each finding is true and the first is the next step."""

import random
import re

import pytest
from helpers import (
    ROOT,
    built_in,
    codes,
    files_under,
    finding,
    grade,
    new,
    submission,
    wsgrade,
)
from mistakes import ERRORS, LAYOUT, SEARCH, edited, planted

from grader.authoring.handout.public import public_part

CASES, DRAFTS = ROOT / "tests/cases/feedback", ROOT / "tests/submissions/drafts"


def graded(case, assignment="wordsearch"):
    return grade(files_under(CASES / case / "student"), assignment, search=True)


def in_its_own_lab(case, tmp_path, *options):
    done = wsgrade("new", tmp_path / "a", "--from", CASES / case / "solution", *options)
    assert done.returncode == 0, done.stderr
    return graded(case, tmp_path / "a")


def draft(name, assignment="wordsearch", search=True):
    return grade({"wordsearch.py": (DRAFTS / f"{name}.py").read_text()}, assignment, search)


def in_check_pyz():
    return public_part(built_in("wordsearch"))


@pytest.mark.parametrize(
    ("case", "code", "line", "words"),
    [
        ("empty-word", "wrong-answer", 12, "reported wrongly"),
        ("across-an-edge", "wraps-edge", 36, "found that match"),
        ("never-reads-input", "no-input", None, "never calls input()"),
        ("opens-test1", "no-input", 2, "Read each line with input()"),
        ("if-find", "wrong-answer", 30, "-1"),
    ],
)
def test_a_case_gives_its_finding_first(case, code, line, words):
    first, *rest = graded(case)["findings"]
    assert (first["code"], first["line"], words in first["message"]) == (code, line, True)
    assert [other["code"] for other in rest] == ["weak-tests"]


def test_with_no_proof_no_line_is_named_and_the_examples_own_calls_are_shown():
    findings = graded("unused-variable")["findings"]
    assert {found["line"] for found in findings} <= {None, 12, 13}
    first = findings[0]
    assert "parse_word(" in first["calls"] and "gave ''" in first["calls"]
    assert re.search(r"you gave  (.*)", first["example"])[1] in first["calls"]


def test_the_first_call_that_is_known_to_be_wrong_is_marked():
    found = finding(draft("flat-07"), "end-not-start")
    [marked] = [line for line in found["calls"].split("\n") if line.endswith("<- wrong")]
    assert marked.startswith("line 10: find_word(") and ".find('MIV') gave 12" in found["calls"]


def test_check_pyz_names_the_students_own_failing_assert():
    [found] = graded("own-assert-fails", in_check_pyz())["findings"]
    assert (found["code"], found["file"], found["line"]) == ("wrong-test", "wstests.py", 7)


def test_a_wrong_assert_carries_the_points_that_it_loses():
    result = graded("own-assert-fails")
    assert codes(result) == ["wrong-test", "weak-tests"] and result["findings"][0]["points"] > 0


def test_an_unwritten_function_is_one_finding_at_its_own_cost():
    result = graded("unwritten-function")
    costs = {f["function"]: f["points"] for f in result["findings"] if f["code"] == "not-written"}
    assert costs == pytest.approx(
        {"reverse_string": 6.25, "transpose_string": 6.25, "find_word": 56.25}, abs=0.02
    )
    assert codes(result)[3:] == ["too-few-tests", "weak-tests"]
    report = wsgrade("check", CASES / "unwritten-function/student").stdout
    assert re.search(r"parse_word +works\n +find_word +not written yet\n", report)
    assert report.index("Next: write reverse_string") < report.index("1. ")


def test_the_prompt_that_is_wrong_is_the_one_that_is_named(tmp_path):
    found = finding(in_its_own_lab("second-prompt", tmp_path, "-a", "wordsearch"), "prompt")
    assert found["line"] == 3


def test_a_version_that_cannot_be_learnt_is_refused(tmp_path):
    solution = CASES / "padded-version/solution"
    done = wsgrade("new", tmp_path / "a", "-a", "wordsearch", "--from", solution)
    assert (done.returncode, "no padding" in done.stderr) == (2, True)
    assert not (tmp_path / "a").exists()


@pytest.mark.parametrize("options", [[], ["--student-tests"]])
def test_a_missing_function_is_one_finding(options, tmp_path):
    found = codes(in_its_own_lab("missing-function", tmp_path, *options))
    assert [code for code in found if code != "too-few-tests"] == ["missing-function"]


def test_an_edit_that_only_fits_the_instructors_assert_is_not_offered(tmp_path):
    [found] = in_its_own_lab("instructors-assert", tmp_path)["findings"]
    assert (found["code"], found["function"], found["line"]) == ("wrong-answer", "boxes", None)
    assert "0x" not in found["example"]


def test_the_function_that_a_test_calls_has_its_points(tmp_path):
    [found] = in_its_own_lab("wrong-method", tmp_path)["findings"]
    assert (found["function"], found["title"].split()[0]) == ("positives", "positives")


def test_a_name_that_a_test_patches_is_named(tmp_path):
    [found] = in_its_own_lab("patched-import", tmp_path)["findings"]
    assert "does not have the name date" in found["message"]


def test_a_finding_that_is_renamed_drops_the_picture_of_its_first_cause():
    first = draft("flat-03", in_check_pyz())["findings"][0]
    assert (first["form"], first["line"], first["picture"]) == ("minus one", 25, "")


def test_a_function_that_an_edit_to_another_cures_is_not_called_wrong(tmp_path):
    library = ROOT / "examples/library"
    assert wsgrade("new", tmp_path / "a", "--from", library / "solution").returncode == 0
    files = files_under(library / "student")
    progress = grade(files, tmp_path / "a", search=True)["progress"]
    assert progress["Item.lend"] == "wrong"
    assert progress["on_shelf"] == "fails through another function"
    assert grade(files, tmp_path / "a", search=False)["progress"]["on_shelf"] == "wrong"


def test_a_prompt_has_its_own_points_and_says_what_they_wait_for():
    first, prompt = draft("flat-10")["findings"][:2]
    assert (first["line"], first["needs"]) == (47, [])
    assert (prompt["code"], prompt["points"], prompt["needs"]) == ("prompt", 10, [1])


FIRST_FINDINGS = {
    "flat-01": ("not-written", 10),
    "flat-02": ("wrong-answer", 19),
    "flat-03": ("wrong-answer", 25),
    "flat-05": ("not-written", 52),
    "flat-08": ("wraps-edge", 28),
    "letters-02": ("banned-construct", 21),
    "letters-03": ("wrong-answer", 22),
    "rows-01": ("prints-not-returns", 5),
    "rows-03": ("crash", 25),
    "rows-05": ("no-input", 51),
    "rows-06": ("no-output", None),
}


@pytest.mark.parametrize("name", FIRST_FINDINGS)
def test_a_draft_starts_with_the_same_finding_in_check_pyz_and_on_the_server(name):
    for assignment in ("wordsearch", in_check_pyz()):
        first = draft(name, assignment)["findings"][0]
        assert (first["code"], first["line"]) == FIRST_FINDINGS[name]


def test_every_expected_stands_in_that_checks_own_answer():
    assignment, chance = built_in("wordsearch"), random.Random(30)
    answers = {case.name: case.expected for case in assignment.cases}
    answers |= {call.name: repr(call.returns) for call in assignment.graded_calls}
    programs = [path.read_text() for path in chance.sample(sorted(DRAFTS.iterdir()), 10)]
    programs += [(CASES / "unused-variable/student/wordsearch.py").read_text()]
    for _, _, style, edit in chance.sample(list(planted(SEARCH + ERRORS + LAYOUT)), 15):
        program = submission(edit, solution=style)["wordsearch.py"]
        programs.append(program.replace("row: ", chance.choice(["Row: ", "row ", "row: "])))
    seen = 0
    for program in programs:
        for found in grade({"wordsearch.py": program})["findings"]:
            for text in re.findall(r"(?m)^expected  (.*)", found["example"]):
                seen += 1
                assert any(text in answers.get(name, "") for name in found["checks"]), found
    assert seen > 15


LIBRARY = """\
class Item:
    def __init__(self, title):
        self.title = title

    def lend(self, name):
        return name + " has " + self.title


class Film(Item):
    def label(self):
        return "Film: " + self.title


def stars(k):
    return "*" * k


def main():
    x = input()
    print(stars(len(x)))


if __name__ == "__main__":
    main()
"""
LIBRARY_TESTS = """\
from lab import *
assert Item("A").lend("Bo") == "Bo has A"
assert Film("B").label() == "Film: B"
assert stars(2) == "**"
"""


@pytest.fixture(scope="module")
def library(tmp_path_factory):
    folder = tmp_path_factory.mktemp("library") / "a"
    new(folder, {"lab.py": LIBRARY, "tests.py": LIBRARY_TESTS, "a.in": "ab\n", "b.in": "abc\n"})
    return folder


@pytest.mark.parametrize(
    "slip",
    [
        ("def lend", "lend"),
        ("Film(Item)", "Film extends Item"),
        ("input()\n    print", "input()print"),
    ],
)
def test_a_plain_slip_is_mended_and_nothing_else_is_said(slip, library):
    result = grade({"lab.py": edited(LIBRARY, slip)}, library, search=True)
    assert (result["score"], codes(result)) == (95, ["syntax-error"])


@pytest.mark.parametrize(
    "slip", [('"*" * k', '"*"k'), ("Film(Item)", "Film <- Item"), ('name + " has', 'name ? " has')]
)
def test_what_has_no_plain_reading_gets_pythons_message_and_no_other_finding(slip, library):
    [found] = grade({"lab.py": edited(LIBRARY, slip)}, library, search=True)["findings"]
    assert found["code"] == "syntax-error" and slip[1] in found["example"]
    assert re.search(r"(?m)^ *\^\nPython says", found["example"])
