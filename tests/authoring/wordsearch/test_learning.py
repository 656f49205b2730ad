import shutil

import pytest

from grader.authoring.folder import load
from grader.authoring.handout.starter import assert_line, imports

from support.drafts import FEEDBACK_CASES
from support.helpers import codes, finding, grade, new, scores, write, wsgrade
from support.mistakes import SOLUTIONS, edited


def test_a_version_that_cannot_be_learnt_is_refused(tmp_path):
    solution = FEEDBACK_CASES / "padded-version/solution"
    done = wsgrade("new", tmp_path / "a", "-a", "wordsearch", "--from", solution)
    assert (done.returncode, "no padding" in done.stderr) == (2, True)
    assert not (tmp_path / "a").exists()


FOUR = {"FORWARD": (0, 1), "BACKWARD": (0, -1), "UP": (-1, 0), "DOWN": (1, 0)}


EIGHT = dict(zip(["F", "B", "U", "D"], FOUR.values())) | {
    "UL": (-1, -1),
    "UR": (-1, 1),
    "DL": (1, -1),
    "DR": (1, 1),
}


INSIDE = "0 <= r < size and 0 <= c < size and puzzle[r * size + c]"


SEARCH = """\
WAYS = {ways}

def {name}({parameters}):
    size = int(len(puzzle) ** 0.5)
    for label in WAYS:
        for start in range(len(puzzle)):
            r = start // size
            c = start % size
            k = 0
            while k < len(word) and {inside} == word[k]:
                r += WAYS[label] // 3 - 1
                c += WAYS[label] % 3 - 1
                k += 1
            if k == len(word):
                row = start // size + {first}
                column = start % size + {first}
                return f"{found}"
    return f"{absent}"
"""


MAIN = """
def main():
    puzzle = input({prompts[0]}).strip()
    words = input({prompts[1]}).strip()
    {heading}
    for i in range(100):
        print(puzzle[i], end="\\n" * (i % 10 == 9))
    print()
    word = ""
    for letter in words + " ":
        if letter != " ":
            word += letter
            continue
        line = {name}({arguments})
        if line:
            print(line)
        word = ""

if __name__ == "__main__":
    main()
"""


USUAL = {
    "ways": FOUR,
    "name": "find_word",
    "parameters": "puzzle, word",
    "arguments": "puzzle, word",
    "first": 0,
    "found": "{word}: ({label}) row: {row} column: {column}",
    "absent": "{word}: word not found",
    "prompts": ["", ""],
    "heading": "",
    "two_files": False,
}


VERSIONS = {
    "prompts": USUAL
    | {
        "prompts": ['"Enter a puzzle line: "', '"Enter words: "'],
        "parameters": "puzzle, word, row_len",
        "arguments": "puzzle, word, 10",
    },
    "two files": USUAL
    | {
        "ways": FOUR | {"DIAGONAL": (1, 1)},
        "heading": 'print(*["Puzzle:"], "", sep="\\n")',
        "name": "locate",
        "parameters": "word, puzzle",
        "arguments": "word, puzzle",
        "two_files": True,
    },
    "brackets": USUAL
    | {"ways": EIGHT, "first": 1, "found": "{word}: [{label}] ({row}, {column})", "absent": ""},
}


def program(version, **changes):
    values = VERSIONS[version] | {"inside": INSIDE} | changes
    values["ways"] = {
        label: 3 * down + right + 4 for label, (down, right) in values["ways"].items()
    }
    search, main = SEARCH.format(**values), MAIN.format(**values)
    if values["two_files"]:
        return {"funcs.py": search, "word_finder.py": f"from funcs import *\n{main}"}
    return {"wordsearch.py": search + main}


@pytest.fixture(scope="module", params=VERSIONS)
def version(request, tmp_path_factory):
    folder = tmp_path_factory.mktemp("version") / "a"
    new(folder, program(request.param), "-a", "wordsearch", "--seed", 11)
    assignment = load(str(folder))
    asserts = [assert_line(f, call) for f in assignment.functions for call in f.calls]
    tests = "\n".join([imports(assignment, [assignment.program, *assignment.files]), *asserts])

    def graded(**changes):
        return grade(program(request.param, **changes) | {"wstests.py": tests}, assignment)

    return VERSIONS[request.param], folder, graded


@pytest.mark.slow(quick=1)
def test_it_verifies_and_its_handout_follows(version, tmp_path):
    values, folder, _ = version
    done = wsgrade("handout", "-a", folder, "--out", tmp_path / "h.zip")
    assert done.returncode == 0, done.stdout
    shutil.unpack_archive(tmp_path / "h.zip", tmp_path)
    text = (tmp_path / "handout.md").read_text()
    assert ("with no prompt" in text) == (not values["prompts"][0])
    assert ("A diagonal does not count" in text) == (len(values["ways"]) == 4)
    assert ("using only strings" in text) == (not values["two_files"])
    assert f"count from {values['first']}" in text
    assert all(f"`{label}`" in text for label in values["ways"])


def test_another_right_solution_gets_100(version):
    values, _, graded = version
    backwards = dict(reversed(values["ways"].items()))
    result = graded(
        ways=backwards, inside="min(r, c) >= 0 and max(r, c) < size and puzzle[r * size + c]"
    )
    assert (result["score"], result["findings"]) == (100, [])


@pytest.mark.slow(quick=1)
def test_leaving_out_any_direction_costs_eight_points(version):
    values, _, graded = version
    for missing in values["ways"]:
        result = graded(
            ways={label: step for label, step in values["ways"].items() if label != missing}
        )
        assert (codes(result), result["score"] <= 92) == (["direction-missed"], True), missing


@pytest.mark.slow(quick=2)
def test_a_wrap_a_swap_and_a_wrong_base_are_each_named(version):
    values, _, graded = version
    swapped = (
        values["found"]
        .replace("{row}", "{x}")
        .replace("{column}", "{row}")
        .replace("{x}", "{column}")
    )
    assert codes(graded(inside="0 <= r * size + c < len(puzzle) and puzzle[r * size + c]")) == [
        "wraps-edge"
    ]
    assert codes(graded(found=swapped)) == ["row-column-swapped"]
    [found] = graded(first=1 - values["first"])["findings"]
    assert f"not from {values['first']}" in found["title"]


def test_prompts_and_headings_get_their_own_hints(version):
    values, _, graded = version
    if values["prompts"][0]:
        [found] = graded(prompts=['"Puzzle? "', values["prompts"][1]])["findings"]
        assert found["title"] == "Your prompt is not the expected one"
    elif values["heading"]:
        result = graded(heading="")
        assert (codes(result), scores(result)["output"]) == (["wording"], 40)
        assert "Puzzle:" in result["findings"][0]["example"]
    else:
        assert (
            "print nothing for such a word"
            in finding(graded(absent="{word}: not found"), "extra-output")["advice"]
        )


@pytest.mark.slow
def test_editing_the_solution_and_rewriting_does_the_same(term, tmp_path):
    folder = shutil.copytree(term / "p2", tmp_path / "p2")
    search = program("brackets", parameters="puzzle, word, row_len", arguments="puzzle, word, 10")[
        "wordsearch.py"
    ]
    helpers = edited(SOLUTIONS["find"], ("reverse_string", "backwards_of")).partition(
        "def find_word"
    )[0]
    write(folder / "solution", {"wordsearch.py": helpers + search})
    done = wsgrade("verify", "-a", folder, "--rewrite")
    assert done.returncode == 0, done.stdout + done.stderr
    assignment = load(str(folder))
    assert (assignment.version["first"], len(assignment.version["directions"])) == (1, 8)
    assert [(f.name, len(f.parameters)) for f in assignment.functions] == [
        ("parse_word", 2),
        ("find_word", 3),
        ("backwards_of", 1),
        ("transpose_string", 2),
    ]
    no_diagonals = (
        helpers
        + program(
            "brackets",
            ways=dict(list(EIGHT.items())[:4]),
            parameters="puzzle, word, n",
            arguments="puzzle, word, 10",
        )["wordsearch.py"]
    )
    assert scores(grade({"wordsearch.py": no_diagonals}, folder))["output"] < 35


WRAPPING = [
    "0 <= r * size + c < len(puzzle) and puzzle[r * size + c]",
    "0 <= r < size and puzzle[r * size + c % size]",
    "0 <= c < size and puzzle[r % size * size + c]",
]


@pytest.mark.slow(quick=1)
def test_every_diagonal_has_a_trap_for_each_way_of_wrapping(version):
    values, _, graded = version
    for label in [label for label, step in values["ways"].items() if all(step)] or ["FORWARD"]:
        for wrapping in WRAPPING if all(values["ways"][label]) else WRAPPING[:2]:
            result = graded(inside=f"(({wrapping}) if label == {label!r} else ({INSIDE}))")
            assert scores(result)["output"] < 50, (label, wrapping)
