import pytest

from grader.grading.wordsearch.diagnosis import diagnose

from support.helpers import (
    ROOT,
    built_in,
    check,
    codes,
    files_in,
    finding,
    grade,
    scores,
    submission,
    write,
    wsgrade,
)
from support.mistakes import (
    ERRORS,
    FIND_AGAIN,
    FIND_LOOP,
    LAYOUT,
    SEARCH,
    SOLUTIONS,
    edited,
    planted,
)
from support.puzzles import verdict_on


def graded_search(*edits, solution="find", **options):
    return grade(submission(*edits, solution=solution), **options)


def each(mistakes):
    cases = [pytest.param(code, *rest, id=name) for code, name, *rest in planted(mistakes)]
    return pytest.mark.parametrize(("code", "solution", "edit"), cases)


@pytest.mark.parametrize("solution", SOLUTIONS)
def test_a_right_solution_gets_no_finding(solution):
    result = graded_search(solution=solution)
    assert (result["score"], result["findings"]) == (100, [])


@pytest.mark.slow(quick=8)
@each(LAYOUT)
def test_a_layout_fault_gives_one_finding_and_costs_only_the_exact_points(code, solution, edit):
    result = graded_search(edit, solution=solution)
    assert codes(result) == [code]
    assert 40 <= scores(result)["output"] < 50
    assert scores(result) | {"output": 50} == {
        "output": 50,
        "functions": 25,
        "tests": 15,
        "rules": 10,
    }


@pytest.mark.slow(quick=7)
@each(SEARCH + ERRORS)
def test_one_mistake_gives_one_finding(code, solution, edit):
    assert codes(graded_search(edit, solution=solution)) == [code]


def with_few_cases():
    """Only the program's own symptoms matter here, and these cases show every one of them."""
    whole = built_in("wordsearch")
    kept = ("test1", "test3", "03-false-match-first", "10-round-the-edge", "13-diagonals")
    return whole._replace(
        cases=[case for case in whole.cases if case.name in kept],
        tests=whole.tests._replace(count_points=0, bug_points=0),
        mending=whole.mending._replace(enabled=False),
    )


@pytest.mark.slow(quick=1)
@pytest.mark.parametrize("mistake", SEARCH + ERRORS, ids=lambda row: f"{row[0]} ({row[1]})")
def test_a_mistake_is_still_named_under_a_layout_fault(mistake):
    """It meets each kind of fault once. The two solutions take turns, where both can."""
    met = 0
    for turn, kind in enumerate(LAYOUT, (SEARCH + ERRORS).index(mistake)):
        pairs = zip(map(edited, SOLUTIONS.values(), mistake[2:]), kind[2:])
        usable = [edited(text, fault) for text, fault in pairs if fault[0] in text]
        if usable:
            result = grade({"wordsearch.py": usable[turn % len(usable)]}, with_few_cases())
            assert mistake[0] in codes(result)[:3], kind
            met += 1
    assert met >= 8


def test_several_faults_are_each_reported(tmp_path):
    edits = [
        edit
        for _, name, solution, edit in planted(SEARCH + LAYOUT)
        if solution == "find"
        and any(label in name for label in ("(mirror)", "no check", "glued", "(words)", "(gap)"))
    ]
    result = check(write(tmp_path, submission(*edits)))
    found = codes(result)
    assert found[0] == "mirrored-index"
    assert sorted(found[1:]) == ["blank-line", "prompt", "wording", "wraps-edge"]
    costs = [finding["points"] for finding in result["findings"]]
    assert costs == sorted(costs, reverse=True)
    assert len(wsgrade("check", tmp_path, "--quick").stdout.splitlines()) <= 48


def test_a_mistake_with_no_pattern_gets_no_confident_hint():
    result = graded_search(("str(col)", "str((col * 7 + row * row + 3) % 10)"))
    assert codes(result) == ["wrong-answer"]
    assert "( ) where you pointed" in result["findings"][0]["picture"]


def test_one_word_that_fits_two_explanations_is_left_open():
    given = (ROOT / "tests_in/test1.in").read_text()
    expected = (ROOT / "tests_out/test1.out").read_text()
    actual = expected.replace("row: 1 column: 4", "row: 1 column: 5")
    lookups = verdict_on("wordsearch", given, expected, actual).evidence.lookups
    assert [found.code for found in diagnose(lookups)] == ["wrong-answer"]


def test_the_picture_marks_the_word_and_the_students_cell():
    edit = ("x = start % side", "x = side - 1 - start % side if dc < 0 else start % side")
    [found] = graded_search(edit, solution="walk")["findings"]
    assert "  1  C  B [M][I][V](Q) Q  E  L  S" in found["picture"]
    assert found["command"] == "python3 wordsearch.py < test1.in"


@pytest.mark.slow(quick=2)
@pytest.mark.parametrize(
    ("edit", "words", "line"),
    [
        (("    count = 0\n", "      count = 0\n"), "indent", 5),
        (
            ("    count = 0\n", "<<<<<<< HEAD\n    count = 0\n=======\n>>>>>>> main\n"),
            "merge-conflict",
            5,
        ),
        (("    print()\n    for", '    print ""\n    for'), "Python 2", 68),
        (("backwards += string[i]", "backwards += string[i + 1]"), "IndexError", 18),
        (("str(col)", "str(colum)"), "NameError", 57),
        (("text.find(word, at + 1)", "text.find(word, at)"), "ran out of time", 41),
    ],
)
def test_an_error_names_the_students_own_line(edit, words, line):
    [found] = graded_search(edit)["findings"]
    assert words in found["message"]
    assert (found["file"], found["line"]) == ("wordsearch.py", line)


@pytest.mark.slow
def test_nothing_of_a_hidden_case_is_shown(tmp_path):
    leak = (
        "    words = input().strip()\n",
        "    words = input().strip()\n    print(puzzle, words)\n"
        "    if not puzzle.startswith('WAQ'):\n"
        "        raise type(puzzle, (Exception,), {})(words)\n",
    )
    write(tmp_path, submission(leak))
    shown = (
        wsgrade("check", tmp_path, "--full").stdout + wsgrade("check", tmp_path, "--json").stdout
    )
    assert "WAQHGTTWEECBMIVQQELS" in shown
    for path in (ROOT / "assignments/wordsearch/hidden").glob("*.in"):
        puzzle, words = path.read_text().splitlines()
        assert puzzle[:10] not in shown
        assert " " not in words or words not in shown


@pytest.mark.slow(quick=3)
@pytest.mark.parametrize(
    ("program", "edit", "code", "drawn"),
    [
        ("wordgrid", ('    "UP-LEFT": (-1, -1),\n', ""), "direction-missed", True),
        (
            "wordgrid",
            ("row: {row} column: {column}", "row: {column} column: {row}"),
            "row-column-swapped",
            True,
        ),
        ("wordgrid", ("Words found:", "Words Found ="), "wording", False),
        ("wordgrid", ('in "aeiou"', 'in "aeiouz"'), "wrong-answer", False),
        ("wordgrid", ("    print()\n    leftover", "    leftover"), "blank-line", False),
        ("wordframe", ("if fills(word, ", "if word in 2 * ("), "direction-missed", True),
        (
            "wordframe",
            ("if fills(word, ", "if (word, word[0] + word[:0:-1]).count("),
            "corner-start",
            True,
        ),
        ("wordframe", ("rows, thawed), 1)", "rows, thawed))"), "off-by-one", False),
        (
            "wordgrid",
            (
                "in places(rows, word):\n            down",
                "in places(rows, word)[:1]:\n            down",
            ),
            "wrong-grid",
            False,
        ),
        ("wordframe", ("{row:2}", "{row}"), "wording", False),
        ("wordframe", ('{letters}".rstrip()', '{letters}"'), "trailing-space", False),
        (
            "wordframe",
            ("find_frame(rows, word)\n        if", "find_frame(rows, wd)\n        if"),
            "crash",
            False,
        ),
    ],
)
def test_the_other_puzzles_get_findings_too(program, edit, code, drawn):
    files = files_in(f"assignments/{program}/solution")
    files[f"{program}.py"] = edited(files[f"{program}.py"], edit)
    result = grade(files, program)
    assert code in codes(result) and set(codes(result)) <= {code, "wrong-answer"}
    assert bool(finding(result, code)["picture"]) == drawn
    if code in ("wording", "blank-line", "trailing-space"):
        assert 90 <= result["score"] < 100


def test_a_wrong_function_that_main_makes_up_for_is_not_blamed_for_more():
    from_one = [("count = 0", "count = 1"), ("parse_word(words, i)", "parse_word(words, i + 1)")]
    result = graded_search(*from_one, (FIND_LOOP + FIND_AGAIN, ""))
    assert codes(result) == ["wraps-edge", "wrong-answer"]
    assert "Other checks" not in finding(result, "wrong-answer")["message"]


def test_a_crash_on_only_the_small_puzzle_is_its_size_even_among_other_faults():
    ten_wide = [("int(len(puzzle) ** 0.5)", "10"), ("len(string) // row_len", "row_len")]
    result = graded_search(*ten_wide, (FIND_LOOP + FIND_AGAIN, ""))
    assert codes(result) == ["wraps-edge", "crash", "wrong-answer", "fixed-size"]


def test_a_crash_that_the_program_never_meets_comes_after_wrong_answers():
    on_empty = ('    backwards = ""', "    backwards = string[0] * 0")
    assert codes(graded_search(on_empty, ("range(4)", "range(3)"))) == [
        "direction-missed",
        "crash",
    ]


def test_a_function_that_reads_input_is_one_mistake():
    assert codes(graded_search(("    count = 0", "    words = input()\n    count = 0"))) == [
        "extra-input"
    ]
