import pytest

from grader.authoring.folder import load

from support.grade_cases import GRADE_CASES
from support.helpers import ROOT, check, grade, refusal, write, wsgrade
from support.library_lab import USAGE, made


def test_each_case_starts_with_fresh_files(tmp_path):
    program = (
        "open('log.txt', 'a').write(input() + '\\n')\nprint(len(open('log.txt').readlines()))\n"
    )
    files = {"lab.py": program, "log.txt": "old\n", **{f"{c}.in": f"{c}\n" for c in "abc"}}
    folder, said = made(tmp_path, files)
    assert "Data, in the folder of every check: log.txt" in said
    cases = load(str(folder)).cases
    assert [(case.expected, case.written["log.txt"]) for case in cases][:2] == [
        ("2\n", b"old\na\n"),
        ("2\n", b"old\nc\n"),
    ]
    assert grade(files, folder)["score"] == 100


def test_an_out_file_that_the_solution_does_not_match_stops_new(tmp_path):
    source = write(tmp_path / "source", {"lab.py": USAGE, "a.in": "", "a.out": "4\n"})
    done = wsgrade("new", tmp_path / "a", "--from", source)
    assert (done.returncode, (tmp_path / "a").exists()) == (2, False)
    assert "-4\n+usage: lab.py N" in done.stderr
    write(source, {"a.args": "\ufeff2\r\n\r\n"})
    assert wsgrade("new", tmp_path / "a", "--from", source).returncode == 0


@pytest.mark.parametrize("text", ["'2", "1\n2\n"])
def test_arguments_that_cannot_be_read_are_refused(tmp_path, text):
    source = write(tmp_path / "source", {"lab.py": USAGE, "a.args": text})
    assert "a.args must be one line of arguments" in refusal(
        "new", tmp_path / "a", "--from", source
    )


def test_output_pasted_from_a_terminal_is_recognised(tmp_path):
    done = wsgrade("new", tmp_path / "a", "--from", GRADE_CASES / "typed-input/solution")
    assert (done.returncode, "typed" in done.stderr) == (2, True)


def test_an_instructors_own_pairs_work_as_they_are_saved(tmp_path):
    data = (ROOT / "tests_in/test1.in").read_bytes().replace(b"\n", b"\r\n").rstrip()
    answer = b"\xef\xbb\xbf" + (ROOT / "tests_out/test1.out").read_bytes().replace(b"\n", b"\r\n")
    write(tmp_path, {"Test 1.IN": data, "test 1.out": answer, "._junk.in": b"\0"})
    result = check(ROOT / "wordsearch.py", "--cases", tmp_path)
    assert [c["name"] for c in result["checks"] if c["group"] == "output"] == ["Test 1"]
    assert result["score"] == 100


def test_a_fault_of_the_cases_is_never_a_grade(tmp_path):
    assert "no .in and .out pairs" in refusal("check", "wordsearch.py", "--cases", tmp_path)
    write(tmp_path, {"a.in": "ABCD\nAB\n"})
    assert "a.out" in refusal("check", "wordsearch.py", "--cases", tmp_path)
    write(tmp_path, {"a.out": "\n"})
    assert "a.out is empty" in refusal("check", "wordsearch.py", "--cases", tmp_path)
    assert "does not exist" in refusal("check", tmp_path / "nothing.py")


@pytest.mark.parametrize(
    ("old", "new", "warned"),
    [
        ("\n", "\r", False),
        (" ", "\xa0", False),
        ("TEST: word not found\n", "TEST: word not found\n\n", True),
        ("\n\n", "\n \n", True),
    ],
)
def test_a_case_that_an_editor_changed_grades_the_same_or_warns(tmp_path, old, new, warned):
    write(
        tmp_path,
        {
            f"t.{kind}": (ROOT / f"tests_{kind}/test1.{kind}").read_text().replace(old, new)
            for kind in ("in", "out")
        },
    )
    done = wsgrade("check", "examples/right", "--cases", tmp_path, "--quick")
    assert ("warning: line" in done.stderr, done.returncode) == (warned, int(warned))


def test_cases_for_another_puzzle_are_left_out():
    result = check("examples/right", "--cases", "tests_in")
    assert [c["name"] for c in result["checks"] if c["group"] == "output"] == [
        "test1",
        "test2",
        "test3",
    ]
    assert result["score"] == 100


def test_cases_may_be_numbered_and_a_stray_answer_is_skipped(tmp_path):
    given, expected = ((ROOT / f"tests_{kind}/test1.{kind}").read_text() for kind in ("in", "out"))
    write(tmp_path, {"puzzle0": given, "output0": expected, "old.out": "stray"})
    done = wsgrade("check", "examples/nearly_right", "--cases", tmp_path, "--quick")
    assert "old.out has no .in file" in done.stderr
    assert "wordsearch.py < puzzle0\n" in done.stdout
