import csv
import json
import os
import random
import shutil
import signal
import subprocess
import sys
import time
from functools import partial

import pytest

from grader.course.downloads import read_download
from grader.course.final import Final
from grader.course.grade_class import read_roster
from grader.course.gradebook import Row

from support.helpers import (
    ENVIRONMENT,
    ROOT,
    WSGRADE,
    built_in,
    change,
    codes,
    files_in,
    grade,
    grade_class,
    read_csv,
    refusal,
    scores,
    submission,
    write,
    wsgrade,
)
from support.mistakes import ERRORS, LAYOUT, SEARCH, planted

CLASS = ROOT / "examples/class"


LOOP = ("text.find(word, at + 1)", "text.find(word, at)")


def make_class(folder, size, loops=0):
    chance, mistakes = random.Random(size), list(planted(SEARCH + ERRORS + LAYOUT))
    for number in range(size):
        solution = "find" if number < loops else chance.choice(["find", "walk"])
        files = submission(*[LOOP] * (number < loops), solution=solution)
        for _, _, name, edit in chance.sample(mistakes, 3):
            if name == solution and number >= loops:
                files["wordsearch.py"] = files["wordsearch.py"].replace(*edit)
        files["wordsearch.py"] += f"# number {number}\n"
        write(folder / f"student{number * 7 % size:03}", files)
    return folder


@pytest.fixture(scope="module")
def whole_class(brief, tmp_path_factory):
    """A class, and its rows from one unbroken run."""
    home = tmp_path_factory.mktemp("whole")
    folder = make_class(home / "class", 24, loops=2)
    return folder, grade_class(folder, home / "out", "--jobs", 1, "-a", brief)


@pytest.mark.slow
def test_a_class_scores_as_check_does_with_1_job_and_with_4(brief, whole_class, tmp_path):
    folder, rows = whole_class
    assert grade_class(folder, tmp_path / "four", "--jobs", 4, "-a", brief) == rows
    results = [grade(files_in(student), brief) for student in sorted(folder.iterdir())]
    assert len(rows) == 24
    assert sum("timeout" in row["findings"] for row in rows) >= 2
    for row, result in zip(rows, results):
        assert float(row["score"]) == result["score"]
        assert {group: float(row[group]) for group in result["groups"]} == scores(result)
        assert set(row["findings"].split()) == set(codes(result))


def finished(out):
    return {path: path.stat().st_mtime_ns for path in out.glob(".wsgrade/results/*.json")}


@pytest.mark.slow
@pytest.mark.parametrize("stop", [signal.SIGKILL, signal.SIGINT])
def test_a_run_that_is_stopped_half_way_resumes(brief, whole_class, tmp_path, stop):
    (folder, rows), out = whole_class, tmp_path / "out"
    command = [*WSGRADE, "class", folder, "--out", out, "--jobs", "2", "--quick", "-a", brief]
    # A test run in the background of a shell inherits a Ctrl-C that is ignored.
    listen = partial(signal.signal, signal.SIGINT, signal.SIG_DFL)
    with subprocess.Popen(
        command, env=ENVIRONMENT, stderr=subprocess.PIPE, preexec_fn=listen
    ) as run:
        while len(finished(out)) < 4 and run.poll() is None:
            time.sleep(0.01)
        run.send_signal(signal.SIGSTOP)
        assert "already running" in refusal(*command[3:])
        run.send_signal(signal.SIGCONT)
        run.send_signal(stop)
        assert b"Traceback" not in run.communicate(timeout=60)[1]  # Waits for the workers too.
    before = finished(out)
    assert 4 <= len(before) < 24
    assert not (out / "grades.csv").exists()
    assert grade_class(folder, out, "-a", brief) == rows
    assert before.items() <= finished(out).items()


@pytest.mark.slow
def test_only_what_changed_is_graded_again(brief, tmp_path):
    folder, assignment = (
        make_class(tmp_path / "class", 4),
        shutil.copytree(brief, tmp_path / "p2"),
    )
    kit = shutil.copytree(ROOT / "grader", tmp_path / "kit/grader").parent

    def summary(**where):
        command = ["class", folder, "--out", folder / "out", "-a", assignment, "--quick"]
        return wsgrade(*command, "--jobs", 1, **where).stdout

    assert "Graded 4 students." in summary()
    assert "Graded 4 students (4 kept" in summary(cwd=kit, process=True)
    change(folder / "student000/wordsearch.py", "# number", "# changed")
    assert "(3 kept" in summary()
    change(assignment / "assignment.toml", "exact_points = 10", "exact_points = 5")
    assert "kept" not in summary()
    change(kit / "grader/grading/wordsearch/codes.py", "off by one", "out by one")
    assert "kept" not in summary(cwd=kit, process=True)


def test_nothing_is_lost_without_being_asked_for(brief, tmp_path):
    out, late = tmp_path / "out", write(tmp_path / "late/ana", submission()).parent
    grade_class(CLASS, out, "--roster", ROOT / "examples/roster.csv", "-a", brief)
    write(out, {"grades.csv": "regraded by hand", "reports/notes.txt": "mine"})
    done = wsgrade("class", CLASS, "--out", out, "--quick", "-a", brief)
    assert (out / "grades-edited-1.csv").read_text() == "regraded by hand"
    assert "--adjust" in done.stdout
    assert "NOT brought up to date:\n  canvas-import.csv" in done.stdout
    assert "10 students missing" in refusal("class", late, "--out", out, "-a", brief)
    assert len(os.listdir(out / "reports")) == 11
    grade_class(late, out, "--replace", "-a", brief)
    assert sorted(os.listdir(out / "reports")) == ["ana.html", "notes.txt"]
    assert not (out / "canvas-import.csv").exists()


def test_a_file_that_we_never_wrote_is_not_touched(tmp_path):
    write(tmp_path, {"grades.csv": "mine"})
    assert "grades.csv" in refusal("class", CLASS, "--out", tmp_path)


def test_an_assignment_that_marks_its_own_solution_down_is_refused(brief, tmp_path):
    folder = shutil.copytree(brief, tmp_path / "typo")
    change(folder / "assignment.toml", 'returns = "Science"', 'returns = "Sceince"')
    assert "own solution loses marks" in refusal(
        "class", CLASS, "--out", tmp_path / "out", "-a", folder
    )


def test_a_folder_named_like_a_built_in_is_never_passed_over(brief, tmp_path):
    shutil.copytree(brief, tmp_path / "wordsearch")
    command = ["check", ROOT / "examples/right", "-a"]
    assert "./wordsearch" in wsgrade(*command, "wordsearch", cwd=tmp_path).stderr
    assert "All 42 checks" in wsgrade(*command, "./wordsearch", cwd=tmp_path).stdout
    assert "All 55 checks" in wsgrade(*command, "built-in:wordsearch", cwd=tmp_path).stdout


def test_no_cell_is_a_formula_and_excel_sees_utf_8(tmp_path):
    names = ["=1+1", "+é", "@SUM(A1)", "-2"]
    rows = grade_class(
        write(tmp_path / "d", {f"{name}/=2+2.txt": "" for name in names}), tmp_path / "out"
    )
    assert {row["student"] for row in rows} == {"'" + name for name in names}
    assert not any(cell.startswith(tuple("=+-@")) for row in rows for cell in row.values())
    assert (
        (tmp_path / "out/grades.csv")
        .read_bytes()
        .startswith(b"\xef\xbb\xbfstudent,id,late,status,")
    )


def test_a_report_holds_nobody_elses_data_and_no_hidden_input(tmp_path):
    rows = grade_class(CLASS, tmp_path)
    hidden = [
        path.read_text()[:10] for path in (ROOT / "assignments/wordsearch/hidden").glob("*.in")
    ]
    for row in rows:
        report = (tmp_path / f"reports/{row['student']}-{row['id']}.html").read_text()
        assert [other for other in rows if other["student"] in report] == [row]
        assert not any(start in report for start in hidden)


ROSTER = (ROOT / "examples/roster.csv").read_text()


SAVED = {
    "as exported": ROSTER,
    "by Excel": "\ufeff" + ROSTER.replace("\n", "\r\n") + ",,,,,\r\n",
    "semicolons": ROSTER.replace(",", ";").replace("Demo;", "Demo,"),
    "names apart": ROSTER.replace("Student,", "LastName,FirstName,")
    .replace('"Demo, ', 'Demo,"')
    .replace("Possible,", "Possible,,"),
    "with a title": "Autumn term\n\n"
    + ROSTER.replace("Student,ID", "student, id").replace("1001", "1001.0"),
}


@pytest.mark.parametrize("way", SAVED)
def test_a_roster_reads_the_same_however_it_is_saved(tmp_path, way):
    def read(text):
        roster = read_roster(
            write(tmp_path, {"r.csv": text}) / "r.csv", built_in("wordsearch"), None
        )
        handins = roster.matched(read_download(CLASS, built_in("wordsearch"), [], roster.ids))
        rows = [Row(handin, None, "", 50, final=Final(50)) for handin in handins]
        filled = csv.DictReader(roster.fill(rows).csv.decode("utf-8-sig").splitlines())
        return [h.name for h in handins], [(row["ID"], row["Word search (4242)"]) for row in filled]

    assert read(SAVED[way]) == read(ROSTER)
    assert ("1001", "50") in read(SAVED[way])[1]


def test_a_roster_gives_a_file_to_import(brief, tmp_path):
    roster = write(tmp_path, {"roster.csv": ROSTER.replace("1003", "1999")}) / "roster.csv"
    out = tmp_path / "out"
    done = wsgrade("class", CLASS, "--out", out, "--roster", roster, "--quick", "-a", brief)
    rows = [row for row in read_csv(out / "grades.csv") if row["id"] != "1003" and row["score"]]
    filled = {row["ID"]: row["Word search (4242)"] for row in read_csv(out / "canvas-import.csv")}
    assert filled == {row["id"]: row["score"] for row in rows} | {"": "100"}
    assert "no submission: Demo, Koala (1011)" in done.stdout
    assert "not on the roster: democheetah (1003)" in done.stdout


def test_an_excuse_is_kept_and_scores_fit_the_column(tmp_path):
    roster = (
        "Student,ID,Section,Quiz (1),P2 (2)\nPoints Possible,,,5,2.0E+01\n"
        "A,1001,1,4,\nB,1002,1,3,EX\n"
    )
    write(tmp_path, {"roster.csv": roster})
    grade_class(CLASS, tmp_path / "out", "--roster", tmp_path / "roster.csv", "--column", "p2")
    text = (tmp_path / "out/canvas-import.csv").read_text(encoding="utf-8-sig")
    assert text == "Student,ID,Section,P2 (2)\nPoints Possible,,,20\nA,1001,1,20\nB,1002,1,EX\n"


@pytest.mark.parametrize(
    ("roster", "why"),
    [
        ("Name,Email\nA,a\n", "Student and ID"),
        ("Student,ID\nA,1\nB,1\n", "twice"),
        ("Student,ID\nA,1.2E+11\n", "no number"),
        ("Student,ID,Word search\nPoints Possible,,0\nA,1001,\n", "worth 0 points"),
        ("Student,ID,Word search\nPoints Possible,,n/a\nA,1001,\n", "no number of points"),
        (b"Student,ID\nJos\xe9,1\n", "UTF-8"),
    ],
)
def test_a_bad_roster_is_refused_before_any_grading(tmp_path, roster, why):
    write(tmp_path, {"roster.csv": roster})
    assert why in refusal(
        "class", CLASS, "--out", tmp_path / "out", "--roster", tmp_path / "roster.csv"
    )
    assert not (tmp_path / "out").exists()


@pytest.mark.slow
def test_a_class_and_gradescope_give_the_same_grade(library, tmp_path):
    files = files_in("examples/library/student")
    [row] = grade_class(
        write(tmp_path / "class/ana", files).parent, tmp_path / "out", "-a", library
    )
    assert wsgrade("gradescope", "-a", library, "--out", tmp_path / "a.zip").returncode == 0
    shutil.unpack_archive(tmp_path / "a.zip", tmp_path / "source")
    write(tmp_path / "submission", files)
    path = os.pathsep.join([os.path.dirname(sys.executable), os.environ["PATH"]])
    subprocess.run(["bash", "source/run_autograder"], cwd=tmp_path, env={"PATH": path}, check=True)
    results = json.loads((tmp_path / "results/results.json").read_text())
    assert results["score"] == float(row["score"]) == 70.83
