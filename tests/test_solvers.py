"""wordsearch.py, wordgrid.py and wordframe.py, as their users run them."""

import os
import subprocess
import sys
from unittest import mock

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

import wordframe
import wordgrid
import wordsearch

from support import brute_force
from support.helpers import LINUX_ONLY, ROOT, grade, other_python

PROGRAMS = {"test": "wordsearch.py", "grid": "wordgrid.py", "frame": "wordframe.py"}


CASES = [f"{kind}{number}" for kind in PROGRAMS for number in (1, 2, 3)]


def solve(kind, data, python=sys.executable):
    return subprocess.run([python, "-S", ROOT / PROGRAMS[kind]], input=data, capture_output=True)


def case(name):
    return (ROOT / f"tests_in/{name}.in").read_bytes(), (
        ROOT / f"tests_out/{name}.out"
    ).read_bytes()


@pytest.mark.needs_tools
@pytest.mark.parametrize("name", CASES)
def test_public_case_on_this_python_and_the_oldest(name):
    data, expected = case(name)
    for python in (sys.executable, other_python("3.9")):
        done = solve(name[:-1], data, python)
        assert (done.stdout, done.stderr, done.returncode) == (expected, b"", 0)


def test_a_case_keeps_the_courses_line_endings():
    data, _ = case("test3")
    assert data.count(b"\r\n") == data.count(b"\n") == 1


def test_model_tests_run_as_a_script():
    done = subprocess.run([sys.executable, "wstests.py"], cwd=ROOT, capture_output=True, text=True)
    assert done.stdout == "All tests passed.\n"


@pytest.mark.parametrize(
    ("name", "tests"), [("wordgrid", "gridtests"), ("wordframe", "frametests")]
)
def test_a_fast_solver_with_its_own_tests_gets_full_marks(name, tests):
    paths = [ROOT / f"{name}.py", ROOT / f"tests/solvers/{tests}.py"]
    assert grade({path.name: path.read_text() for path in paths}, name)["score"] == 100


def test_wordsearch_answers_while_its_pipe_is_still_open():
    data, expected = case("test1")
    with subprocess.Popen(
        [sys.executable, ROOT / "wordsearch.py"], stdin=subprocess.PIPE, stdout=subprocess.PIPE
    ) as run:
        run.stdin.write(data)
        run.stdin.flush()
        assert (run.wait(30), run.stdout.read()) == (0, expected)


def test_a_third_line_is_refused_in_a_file(tmp_path):
    (tmp_path / "a.in").write_bytes(b"ABCD\nAB\n\nCD\n")
    with (tmp_path / "a.in").open() as file:
        done = subprocess.run(
            [sys.executable, ROOT / "wordsearch.py"], stdin=file, capture_output=True
        )
    assert (done.returncode, done.stdout, b"after line 2" in done.stderr) == (1, b"", True)


@LINUX_ONLY
def test_wordsearch_can_be_typed_at_a_keyboard():
    keyboard, terminal = os.openpty()
    command = [sys.executable, ROOT / "wordsearch.py"]
    os.write(keyboard, b"abcd\nab\n")
    subprocess.run(command, stdin=terminal, stdout=terminal, timeout=10, check=True)
    os.close(terminal)
    with open(keyboard, errors="replace") as screen:
        assert "AB: (FORWARD) row: 0 column: 0\n" in screen


SAVED_AS = {
    "crlf": lambda data: data.replace(b"\n", b"\r\n"),
    "bom": lambda data: b"\xef\xbb\xbf" + data,
    "no final newline": bytes.rstrip,
    "blank lines": lambda data: b"\n" + data.replace(b"\n", b"\n\n"),
    "padding": lambda data: b" \t" + data.replace(b"\n", b" \t\n  "),
    "case": bytes.swapcase,
    "commas": lambda data: data.replace(b" ", b",  "),
}


@pytest.mark.slow(quick=16)
@pytest.mark.parametrize("kind", PROGRAMS)
@pytest.mark.parametrize("way", SAVED_AS)
def test_how_a_file_is_saved_changes_nothing(kind, way):
    data, expected = case(f"{kind}1")
    assert solve(kind, SAVED_AS[way](data)).stdout == expected


@pytest.mark.parametrize(
    ("kind", "data", "cause"),
    [
        ("test", b"", "line 1"),
        ("test", b"ABCD\n", "line 2"),
        ("test", b"ABCDE\nAB\n", "not a square"),
        ("test", b"AB\xe9D\nAB\n", "UTF-8"),
        ("test", "ABCD\nAB\n".encode("utf-16"), "UTF-8"),
        ("test", b"A" * 101**2 + b"\nA\n", "100x100"),
        ("test", b"ABCD\n" + b"A " * 1001, "1000 words"),
        ("grid", b"", "empty"),
        ("grid", b"ab\ncd\n", "line 1"),
        ("grid", b"2x2\nab\nc\n", "line 3"),
        ("grid", b"2x3\nab\ncd\n", "2 of its 3"),
        ("grid", b"4001x1\n", "4000x4000"),
        ("grid", "1x1\na\n".encode("utf-16"), "UTF-8"),
        ("frame", b"", "empty"),
        ("frame", b"AB\nC\n1\nABCD\n", "line 2"),
        ("frame", b"AB\nCD\n2\nABDC\n", "fewer follow"),
        ("frame", b"A" * 501 + b"\n0\n", "500x500"),
        ("frame", b"AB\nCD\n10001\n", "10000"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_bad_input_gets_one_line(kind, data, cause):
    done = solve(kind, data)
    assert (done.returncode, done.stdout, done.stderr.count(b"\n")) == (1, b"", 1)
    assert cause in done.stderr.decode()


@st.composite
def puzzles(draw, square=False, longest=5):
    alphabet = draw(st.sampled_from(["AB", "ABE"]))
    width = draw(st.integers(1, 6))
    height = width if square else draw(st.integers(1, 6))
    row = st.text(alphabet, min_size=width, max_size=width)
    words = st.lists(st.text(alphabet, min_size=1, max_size=longest), min_size=1, max_size=8)
    return draw(st.lists(row, min_size=height, max_size=height)), draw(words)


@given(puzzles(square=True))
def test_wordsearch_agrees_with_brute_force(puzzle):
    rows, words = puzzle
    lines = [wordsearch.find_word("".join(rows), word) for word in words]
    assert lines == brute_force.wordsearch(rows, words)[len(rows) + 1 :]


@given(puzzles())
@example((["ABABA"], ["A", "ABA", "BAB", "ABA"]))
@example((["A", "B", "A"], ["AB", "B"]))
def test_wordgrid_agrees_with_brute_force(puzzle):
    rows, words = ([text.lower() for text in part] for part in puzzle)
    lines = wordgrid.solve("".join(rows), len(rows[0]), list(dict.fromkeys(words)))
    assert lines == brute_force.wordgrid(rows, words)


@given(puzzles(longest=12))
@example((["AAAA", "ABBA", "ABBA", "AAAA"], ["BBBB", "A" * 12]))
@example((["AAAA", "ABBA", "ABBA", "AAAA"], ["A" * 12, "ABAA"]))
def test_wordframe_agrees_with_brute_force(puzzle):
    assert list(wordframe.solve(*puzzle)) == brute_force.wordframe(*puzzle)[1:]


@given(puzzles())
def test_wordgrid_gives_the_same_when_the_words_need_several_tables(puzzle):
    rows, words = ([text.lower() for text in part] for part in puzzle)
    with mock.patch.object(wordgrid, "MAX_TABLE", 10):
        lines = wordgrid.solve("".join(rows), len(rows[0]), list(dict.fromkeys(words)))
    assert lines == brute_force.wordgrid(rows, words)


def test_the_released_forms_of_two_functions_still_work():
    leftover = list("abcd")
    wordgrid.strike_out(leftover, range(4), [(2, "bc")])
    assert leftover == list("a..d")
    assert wordframe.find_frame(wordframe.Grid(["AB", "DC"]), "BCDA") == (0, 2, 2)
