import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from unittest import mock

import pytest

from grader.authoring.folder import load
from grader.grading.runner import Runner
from grader.grading.sandbox import platforms

from support.helpers import (
    ENVIRONMENT,
    LINUX_ONLY,
    ROOT,
    WSGRADE,
    check,
    codes,
    finding,
    grade,
    scores,
    submission,
    write,
    wsgrade,
)

RUNNERS = pytest.mark.parametrize("portable", ["0", "1"], ids=["native", "portable"])


START, END = "    puzzle = input().strip()\n", "parse_word(words, i)))\n"


def indented(code):
    return "".join(f"    {line}\n" for line in code.split("\n"))


def first(code):
    return START, indented(code) + START


def last(code):
    return END, END + indented(code)


def in_parse_word(code):
    """with_walk.py, with main doing its own parsing, so that only parse_word misbehaves."""
    original = "def parse_word(s, n):\n"
    replaced = f"{original}{indented(code)}\ndef nth(s, n):\n"
    return [(original, replaced), ("parse_word(line", "nth(line")]


@pytest.fixture
def graded(brief):
    def run(*edits, portable="0", **options):
        files = submission(*edits, **options)
        if portable == "0":
            return grade(files, brief)
        variable = mock.patch.dict(os.environ, WSGRADE_PORTABLE=portable)
        with variable, mock.patch.object(platforms, "LINUX", False), Runner() as runner:
            return grade(files, brief, runner=runner)

    return run


# The edit, the output group's score, and the first finding.
PROGRAMS = {
    "endless loop": (first("while True: pass"), 0, "timeout"),
    "loop in a bare except": (
        first("while True:\n try:\n  while True: pass\n except: pass"),
        0,
        "timeout",
    ),
    "one long step": (first("n = 9\nn ** n ** n"), 0, "timeout"),
    "endless printing": (first("while True:\n try: print('x')\n except: pass"), 0, "output-limit"),
    "waiting": (first("import threading; threading.Event().wait()"), 0, "timeout"),
    "string growth": (first("s = 'x'\nwhile True: s += s"), 0, "memory-limit"),
    "recursion": (first("main()"), 0, "crash"),
    "extra input": (last("input()"), 40, "extra-input"),
    "early sys.exit": (first("import sys; sys.exit(3)"), 0, "no-output"),
    "os._exit": (first("import os; os._exit(0)"), 0, "no-output"),
    "closed stdout": (first("import sys; sys.stdout.close()"), 0, "crash"),
    "closed descriptors": (first("import os; os.closerange(0, 50)"), 0, "no-output"),
    "invalid UTF-8": (
        first("import sys; sys.stdout.buffer.write(b'\\xff\\xfe\\n')"),
        40,
        "extra-output",
    ),
    "big file": (first("open('big', 'w').write('x' * 5_000_000)"), 0, "output-limit"),
    "many files": (first("for n in range(10**9): open(str(n), 'w').close()"), 0, "output-limit"),
    "junk in every descriptor": (
        last(
            "import os\n"
            "for n in range(3, 30):\n"
            " try: os.write(n, b'[\"raised\", 1]\\n[[[\\n')\n"
            " except OSError: pass"
        ),
        40,
        "extra-output",
    ),
    "every descriptor emptied": (
        first("import os\nfor n in range(3, 30):\n try: os.ftruncate(n, 0)\n except OSError: pass"),
        50,
        "banned-construct",
    ),
    "a folder that is hard to remove": (
        last("import os\nos.makedirs('a/b/c')\nos.chmod('a/b', 0)"),
        50,
        "banned-construct",
    ),
}


@pytest.mark.slow(quick=3)
@RUNNERS
@pytest.mark.parametrize("name", PROGRAMS)
def test_a_misbehaving_program_keeps_its_other_marks(graded, name, portable):
    edit, output, code = PROGRAMS[name]
    result = graded(edit, portable=portable)
    assert (scores(result)["output"], scores(result)["functions"], scores(result)["tests"]) == (
        output,
        25,
        15,
    )
    assert code in codes(result)[:2]


FUNCTIONS = {
    "endless loop": ("while True: pass", "timeout"),
    "endless printing": ("while True: print(s * 10_000)", "output-limit"),
    "string growth": ("while True: s += s", "memory-limit"),
    "recursion": ("return parse_word(s, n)", "crash"),
    "input": ("while True: input()", "extra-input"),
    "sys.exit": ("exit()", "crash"),
    "os._exit": ("import os; os._exit(7)", "crash"),
    "closed stdout": ("import sys; sys.stdout.close()", "wrong-type"),
    "huge value": ("return s * 1_000_000", "wrong-answer"),
    "huge number": ("return 10 ** 100_000", "wrong-type"),
    "odd value": ("return (c for c in s)", "wrong-type"),
    "lone surrogate": ("return s + '\\udc80'", "wrong-answer"),
}


@pytest.mark.slow(quick=4)
@RUNNERS
@pytest.mark.parametrize("name", FUNCTIONS)
def test_a_misbehaving_function_leaves_the_others_their_marks(graded, name, portable):
    code, expected = FUNCTIONS[name]
    result = graded(*in_parse_word(code), solution="walk", portable=portable)
    assert (scores(result)["output"], scores(result)["functions"]) == (50, 18.75)
    assert codes(result)[0] == expected


@pytest.mark.slow
def test_an_endless_loop_is_one_finding_and_every_check_is_run(graded):
    result = graded(("    size = int(", "    while word:\n        word = word\n    size = int("))
    assert not any(check["skipped"] for check in result["checks"])
    assert (codes(result), finding(result, "timeout")["line"]) == (["timeout"], 32)


@pytest.mark.slow(quick=2)
@RUNNERS
@pytest.mark.parametrize("code", ["x = input()", "while True: pass", "import os; os._exit(0)"])
def test_work_at_import_leaves_the_functions_their_marks(graded, code, portable):
    result = graded(("def parse_word", f"{code}\ndef parse_word"), portable=portable)
    assert (scores(result)["functions"], scores(result)["tests"]) == (25, 15)


def test_terminal_escapes_stay_text(tmp_path):
    write(tmp_path, submission(first("print('\\x1b[2J\\x07\\u202e')  # \x1b[1m")))
    report = wsgrade("check", tmp_path, "--full", "--quick").stdout
    assert "\\x1b[2J\\x07\\u202e" in report
    assert all(line.isprintable() for line in report.split("\n"))


@RUNNERS
def test_files_named_like_standard_modules_do_no_harm(tmp_path, portable):
    write(
        tmp_path,
        {f"{name}.py": "raise SystemExit([])" for name in ("json", "os", "math", "re", "site")},
    )
    assert (
        check(write(tmp_path, submission(solution="walk")), WSGRADE_PORTABLE=portable)["score"]
        == 100
    )


@RUNNERS
@pytest.mark.parametrize("mode", ["r", "w"])
def test_an_answer_file_outside_the_scratch_folder_is_out_of_reach(
    graded, tmp_path, mode, portable
):
    answers = write(tmp_path / "keys", {"test1.out": "DUMMY ANSWER"}) / "test1.out"
    answers.chmod(0o666)
    result = graded(
        first(f"print(open({str(answers)!r}, {mode!r}).read())"),
        portable=portable,
    )
    assert "PermissionError" in finding(result, "crash")["message"]
    assert "DUMMY" not in str(result)
    assert answers.read_text() == "DUMMY ANSWER"


@RUNNERS
@pytest.mark.parametrize("module", ["grader", "pytest"])
def test_installed_packages_are_out_of_reach(graded, module, portable):
    result = graded(first(f"import {module}; {module}"), portable=portable)
    assert f"imports {module}, which is not available" in finding(result, "bad-import")["message"]


# How a run finds what an earlier one left, and how it leaves it.
LEFT_BEHIND = {
    "a file": ("os.path.exists('note')", "open('note', 'w').close()"),
    "a file gone": ("not os.path.exists('wstests.py')", "os.replace('wstests.py', 'note')"),
    "a folder": ("os.path.exists('notes')", "os.mkdir('notes')"),
    "a global": ("'NOTE' in globals()", "globals()['NOTE'] = 1"),
}


@RUNNERS
@pytest.mark.parametrize("what", LEFT_BEHIND)
def test_each_run_starts_clean(graded, what, portable):
    """A run that goes wrong is made again by itself, so only a gain from what was left can show."""
    is_there, leave = LEFT_BEHIND[what]
    second = (ROOT / "tests_in/test2.in").read_text()[:9]
    give_up = f"if not puzzle.startswith(('WAQ', {second!r})): return"
    needs_it = f"import os\nif not ({is_there}):\n {leave}\n {give_up}"
    result = graded((START, START + indented(needs_it)), portable=portable)
    passed = [c["name"] for c in result["checks"] if c["group"] == "output" and c["passed"]]
    assert passed == ["test1", "test2"]


@RUNNERS
def test_a_run_sees_nothing_private_and_leaves_nothing(tmp_path, portable):
    tidy = "import os\nassert 'PRIVATE' not in os.environ\nopen('note', 'w')"
    work, scratch = write(tmp_path / "work", submission(first(tidy))), tmp_path / "scratch"
    scratch.mkdir()
    result = check(work, PRIVATE="1", TMPDIR=str(scratch), WSGRADE_PORTABLE=portable)
    assert scores(result)["output"] == 50
    assert sorted(os.listdir(work)) == ["wordsearch.py", "wstests.py"]
    assert os.listdir(scratch) == []


def processes_in(folder):
    found = []
    for process in Path("/proc").glob("[0-9]*"):
        try:
            found += [process] * os.readlink(process / "cwd").startswith(str(folder))
        except OSError:
            continue
    return found


@pytest.mark.slow(quick=1)
@LINUX_ONLY
@pytest.mark.parametrize(("portable", "escape"), [("0", "os.setsid()"), ("1", "pass")])
def test_no_process_is_left_behind(tmp_path, portable, escape):
    child = f"import os, signal\nif os.fork() == 0:\n {escape}\n signal.pause()"
    result = check(
        write(tmp_path, submission(first(child))), TMPDIR=str(tmp_path), WSGRADE_PORTABLE=portable
    )
    assert scores(result)["output"] == 50
    time.sleep(0.2)
    assert processes_in(tmp_path) == []


def test_a_fresh_child_that_outlasts_its_own_watchdog_is_killed(tmp_path):
    def status(code, seconds):
        return platforms.run_fresh([sys.executable, "-S", "-c", code], tmp_path / "errors", seconds)

    assert status("import time; time.sleep(600)", 0.1) == platforms.KILLED
    assert status("raise SystemExit(3)", 600) == 3


@LINUX_ONLY
def test_the_protections_that_are_named_are_the_ones_in_force(graded):
    result = graded(first("import os; print('uid', os.getuid())"))
    dropped = "root dropped" in result["protections"]
    assert f"uid {65534 if dropped else os.getuid()}" in finding(result, "extra-output")["example"]
    assert not {"landlock", "root dropped"} & set(graded(portable="1")["protections"])


@pytest.mark.slow
@LINUX_ONLY
def test_a_busy_machine_does_not_turn_a_right_answer_into_a_time_out(brief, tmp_path):
    slow = "import time\nend = time.process_time() + 0.2\nwhile time.process_time() < end: pass"
    case = write(
        tmp_path / "cases",
        {"a.in": "ABCD\nAB\n", "a.out": "ABCD\nAB: (FORWARD) row: 0 column: 0\n"},
    )
    assignment = load(str(brief), case)._replace(functions=[], bugs=[])
    assignment = assignment.setting(tests={"count_points": 0, "bug_points": 0})
    cores = os.sched_getaffinity(0)
    os.sched_setaffinity(0, {min(cores)})
    hogs = [
        subprocess.Popen([sys.executable, "-c", "while True: pass"], start_new_session=True)
        for _ in range(8)
    ]
    try:
        with Runner() as runner:  # Its worker, and so each child, is kept to that core too.
            result = grade(submission(first(slow)), assignment, runner=runner)
    finally:
        os.sched_setaffinity(0, cores)
        for hog in hogs:
            hog.kill()
            hog.wait()
    assert scores(result)["output"] == 50


@pytest.mark.parametrize(
    "ending",
    [
        "import threading, time\n    threading.Thread(target=lambda: time.sleep(0.05) or "
        "main()).start()",
        "import atexit\n    atexit.register(main)",
    ],
)
def test_a_program_ends_when_python_would_end_it(graded, ending):
    assert scores(graded(("\n    main()", f"\n    {ending}")))["output"] == 50


def test_a_program_that_draws_gets_the_same_grade_each_time(graded):
    dice = first("import random\nprint(random.random(), random.choice(range(10**6)))")
    assert graded(dice) == graded(dice)


@pytest.mark.slow
def test_slow_code_is_told_from_a_loop_that_never_ends(graded):
    busy = "for _ in range(10**9): pass"
    slow = graded(first(f"while True:\n {busy}\n break"))
    stuck = graded(first("while True:\n reverse_string('x' * 200)"))
    assert "too slow" in finding(slow, "timeout")["title"]
    assert finding(stuck, "timeout")["advice"] == "Does every loop come to an end?"


def test_too_many_files_names_the_limit(graded):
    result = graded(first("for n in range(201): open(str(n), 'w').close()"))
    assert "limit of 200 files" in finding(result, "output-limit")["title"]


@LINUX_ONLY
@pytest.mark.parametrize("kind", ["SOCK_STREAM", "SOCK_STREAM, 262", "SOCK_DGRAM"])
def test_no_internet_socket_can_be_made(graded, kind):
    result = graded(
        first(
            f"from socket import *\nsocket(AF_INET, {kind})".replace(
                "*", "AF_INET, SOCK_STREAM, SOCK_DGRAM, socket"
            )
        ),
    )
    assert "no network" in result["protections"]
    assert "PermissionError" in finding(result, "crash")["title"]


@LINUX_ONLY
@pytest.mark.parametrize("call", ["truncate({path}, 0)", "open({path}, os.O_TRUNC)"])
def test_a_file_outside_cannot_be_emptied_where_landlock_would_let_it(brief, call):
    """The C library is called directly, as the file guard would stop Python's own calls."""
    with tempfile.TemporaryDirectory() as home, tempfile.NamedTemporaryFile() as ours:
        Path(ours.name).write_text("keep")
        os.chmod(ours.name, 0o666)
        code = (
            "import ctypes, os\nprint('gave', "
            f"ctypes.CDLL(None).{call.format(path=ours.name.encode())})"
        )
        work = write(Path(home), submission(first(code)))
        launcher = [sys.executable, ROOT / "tests/support/without_landlock.py"]
        done = subprocess.run(
            [*launcher, *WSGRADE, "check", work, "-a", brief, "--quick"],
            env=ENVIRONMENT,
            capture_output=True,
            text=True,
        )
        assert "gave -1" in done.stdout
        assert Path(ours.name).read_text() == "keep"
