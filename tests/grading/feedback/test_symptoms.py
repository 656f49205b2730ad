import random
import re

import pytest

from support.drafts import DRAFTS, FEEDBACK_CASES, draft, graded_draft, in_check_pyz, in_its_own_lab
from support.helpers import built_in, finding, grade, submission
from support.mistakes import ERRORS, LAYOUT, SEARCH, planted
from support.report_cases import report_on


@pytest.mark.slow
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
    first, *rest = graded_draft(case)["findings"]
    assert (first["code"], first["line"], words in first["message"]) == (code, line, True)
    assert [other["code"] for other in rest] == ["weak-tests"]


@pytest.mark.slow
def test_the_prompt_that_is_wrong_is_the_one_that_is_named(tmp_path):
    found = finding(in_its_own_lab("second-prompt", tmp_path, "-a", "wordsearch"), "prompt")
    assert found["line"] == 3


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


@pytest.mark.slow
@pytest.mark.parametrize("name", FIRST_FINDINGS)
def test_a_draft_starts_with_the_same_finding_in_check_pyz_and_on_the_server(name):
    for assignment in ("wordsearch", in_check_pyz()):
        first = draft(name, assignment)["findings"][0]
        assert (first["code"], first["line"]) == FIRST_FINDINGS[name]


@pytest.mark.slow
def test_every_expected_stands_in_that_checks_own_answer():
    assignment, chance = built_in("wordsearch"), random.Random(30)
    answers = {case.name: case.expected for case in assignment.cases}
    answers |= {call.name: repr(call.returns) for call in assignment.graded_calls}
    programs = [path.read_text() for path in chance.sample(sorted(DRAFTS.iterdir()), 10)]
    programs += [(FEEDBACK_CASES / "unused-variable/student/wordsearch.py").read_text()]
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


def places(result):
    found = (f for f in result["findings"] if f["file"] != "wstests.py")
    return [(f["code"], f["line"] or f["function"]) for f in found]


@pytest.mark.slow(quick=1)
@pytest.mark.parametrize(
    ("name", "score", "expected"),
    [
        ("no-guard", 95, [("no-main-guard", 10)]),
        ("leftover-line", 95, [("no-main-guard", 4)]),
        ("left-out-name", 0, [("syntax-error", 1)]),
        ("own-name", 95, [("missing-function", 1)]),
        ("other-lab", 0, [("missing-file", "")]),
        (
            "main-prints-nothing",
            33.13,
            [("missing-word", "main"), ("prints-not-returns", "find_word")],
        ),
        ("wording-elsewhere", 68.75, [("wording", "locate"), ("wrong-type", "find_word")]),
        ("strip", 84.38, [("no-strip", 56)]),
        ("swapped-inputs", 35, [("wrong-order", "main"), ("prompt", 55)]),
        ("merge-markers", 28.75, [("syntax-error", 31)]),
    ],
)
def test_a_mistake_is_one_finding_in_its_own_place(name, score, expected, tmp_path):
    result = report_on(name, tmp_path)
    assert (result["score"], places(result)) == (score, expected)
    if score == 95:
        assert set(result["progress"].values()) == {"works"}
