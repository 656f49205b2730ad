import random
import re
import subprocess
import sys
import zipfile

import pytest

from grader.authoring.folder import load
from grader.grading.model.check import Case
from grader.grading.run.jobs import ProgramRunner
from grader.grading.run.perform import run_case
from grader.grading.source.program import Program

from support.grade_cases import DICE, SIGNED_NUMBERS, TODAY
from support.helpers import ROOT, check, grade, new, other_python, shared_runner, write, wsgrade
from support.mean_lab import MEAN

RUNNING_CASES = ROOT / "tests/cases/running"


# Each prints only what is the same on every run.
PROGRAMS = {
    "logging": """import logging, sys, time
logging.basicConfig(stream=sys.stdout, level=10, format="%(asctime)s %(message)s", datefmt="%%")
logging.info("hello %s", 5)
print(logging.Formatter().converter(0)[0])
""",
    "datetime": """import copy, datetime as dt, pickle, time
from datetime import date, datetime, timedelta, timezone
now, day = datetime.now(), date(2020, 2, 28)
print(repr(day + timedelta(2)), repr(datetime.strptime("2020-01-02", "%Y-%m-%d")), type(now))
print(isinstance(now, date), isinstance(now.date(), date), isinstance(day, datetime))
print(type(day) == date, issubclass(datetime, date), date.min, date.today() == now.date())
print(pickle.loads(pickle.dumps([now, day])) == copy.deepcopy([now, day]) == [now, day])
print(abs(datetime.now(timezone.utc).timestamp() - time.time()) < 5, dt.MINYEAR)
class Day(date):
    def next(self):
        return self + timedelta(1)
print(repr(Day(2020, 1, 1).next()), type(Day.today()).__name__, isinstance(day, Day))
""",
    "time": """import time
from datetime import datetime
clocks = [time.time, time.monotonic, time.perf_counter, lambda: datetime.now().timestamp()]
clocks += [lambda own=own: own() / 1e9 for own in (time.time_ns, time.perf_counter_ns)]
before = [clock() for clock in clocks]
time.sleep(0.3)
print([0.29 < clock() - start < 30 for clock, start in zip(clocks, before)])
print(time.strftime("%Y", time.gmtime(0)), time.ctime() [-4:] == time.strftime("%Y"))
""",
    "threading": """import threading, time
done, start = [], time.monotonic()
def work():
    time.sleep(0.2)
    done.append("thread")
thread = threading.Thread(target=work)
thread.start()
thread.join()
print(done, threading.Event().wait(0.1), time.monotonic() - start > 0.29)
""",
    "asyncio": """import asyncio, time
async def after(seconds):
    await asyncio.sleep(seconds)
    print(seconds)
async def main():
    await asyncio.gather(after(0.2), after(0.1))
start = time.time()
asyncio.run(main())
print(time.time() - start > 0.19)
""",
    "sched": """import sched, time
events, start = sched.scheduler(time.time, time.sleep), time.perf_counter()
events.enter(0.2, 1, print, ["later"])
events.enter(0.1, 1, print, ["sooner"])
events.run()
print(time.perf_counter() - start > 0.19)
""",
    "random": """import random
random.seed(5)
print(random.random(), random.randint(1, 6), random.sample(range(9), 3), random.Random(1).random())
print(random.Random().random() != random.Random().random())
""",
    "secrets": "import secrets\nprint(secrets.token_hex() != secrets.token_hex())\n",
    "tempfile": """import os, tempfile
with tempfile.TemporaryDirectory() as one, tempfile.TemporaryDirectory() as other:
    with tempfile.NamedTemporaryFile("w+", dir=one) as file:
        print(one != other, file.write("abc"), len(os.listdir(one)))
""",
    "csv": """import csv, sys
csv.writer(sys.stdout, lineterminator="\\n").writerows(csv.reader(['a,"b,c"', "1,2"]))
""",
    "decimal": "from decimal import Decimal\nprint(Decimal(1) / 7, Decimal('2.5').quantize(1))\n",
    "numpy": """import numpy as np
np.random.seed(3)
print(np.random.randint(9, size=3), np.random.default_rng(1).random(), np.arange(4).mean())
print(np.random.default_rng().random() != np.random.default_rng().random())
""",
}


@pytest.fixture(scope="module")
def numpy_lab(tmp_path_factory):
    folder = tmp_path_factory.mktemp("plain") / "lab"
    files = {"lab.py": "import numpy\nprint(input())\n", "a.in": "1", "requirements.txt": "numpy"}
    new(folder, files)
    return load(str(folder)).setting(limits={"cpu_seconds": 20, "wait_seconds": 20})


@pytest.mark.slow(quick=6)
@pytest.mark.parametrize("date_is_set", [False, True])
@pytest.mark.parametrize("name", PROGRAMS)
def test_a_program_prints_what_it_does_under_plain_python(name, date_is_set, numpy_lab, tmp_path):
    command = [sys.executable, "-c", PROGRAMS[name]]
    plain = subprocess.run(command, capture_output=True, text=True, check=True, cwd=tmp_path)
    assignment = numpy_lab._replace(reads_date=date_is_set, clock="2019-03-04T05:06", draws=False)
    runs = ProgramRunner(shared_runner(), Program(assignment, {"lab.py": PROGRAMS[name].encode()}))
    seen = run_case(runs, Case("a", "", "", False))
    assert (seen.ending.error, seen.printed) == ("", plain.stdout)


def test_nothing_is_replaced_for_a_solution_that_neither_draws_nor_reads_the_date(tmp_path):
    new(tmp_path / "a", {"lab.py": "import random, datetime\nprint(input())\n", "a.in": "1"})
    assignment = load(str(tmp_path / "a"))
    assert (assignment.draws, assignment.reads_date) == (False, False)


# Where a lab has tests, these are what plain pytest gives. With no student, the solution is graded.
SCORES = {
    "own-seed": [0],
    "nested-doctest": [50],
    "reseed": [100, 100],
    "script-loop": [50],
    "prints-false": [0],
    "subtests": [90],
    "subtest-skip": [50],
    "conftest-option": [50],
    "record-property": [40],
    "endless-on-one-input": [75],
}


FULL = ["numpy-rng", "timer", "logging", "numpy-random", "svg", "excel", "zoneinfo", "ini-sv"]


FULL += [
    "coloured-prompt",
    "ini-strictconfig",
    "plugin-xdist",
    "conftest-verbose",
    "starts-python3",
]


SCORES |= {name: [100] for name in FULL}


@pytest.mark.slow(quick=1)
@pytest.mark.parametrize("name", SCORES)
def test_a_lab_is_set_whole_and_graded_as_plain_python_would(name, tmp_path):
    numpy_lab = tmp_path / "lab"
    done = wsgrade("new", numpy_lab, "--from", RUNNING_CASES / name / "solution")
    assert (done.returncode, "Not graded" in done.stdout) == (0, False), done.stderr
    assignment = load(str(numpy_lab))
    if name == "endless-on-one-input":  # A slow machine must still finish the large ones.
        assignment = assignment.setting(limits={"cpu_seconds": 4})
    students = sorted((RUNNING_CASES / name).glob("student*")) or [numpy_lab / "solution"]
    works = [{path.name: path.read_text() for path in one.glob("*.py")} for one in students]
    assert [grade(work, assignment)["score"] for work in works] == SCORES[name]


@pytest.mark.slow
def test_time_that_the_solution_sleeps_may_be_spent_waiting(tmp_path):
    program = (
        "import time\nt = time.time()\ntime.sleep(int(input()))\nprint(time.time() - t > 2.9)\n"
    )
    new(tmp_path / "a", {"lab.py": program, "a.in": "3"})
    waiting = "import asyncio\n" + program.replace(
        "time.sleep(int(input()))", "asyncio.run(asyncio.sleep(int(input())))"
    )
    assert (
        grade({"lab.py": waiting.replace("time.time", "time.perf_counter")}, tmp_path / "a")[
            "score"
        ]
        == 100
    )


def test_time_zones_can_be_read_without_landlock(tmp_path):
    assert (
        wsgrade("new", tmp_path / "a", "--from", RUNNING_CASES / "zoneinfo/solution").returncode
        == 0
    )
    assert (
        check(tmp_path / "a/solution", "-a", tmp_path / "a", WSGRADE_PORTABLE="1")["score"] == 100
    )


def handout_of(folder):
    out = folder.with_name("handout.zip")
    assert wsgrade("handout", "-a", folder, "--out", out).returncode == 0
    with zipfile.ZipFile(out) as archive:
        archive.extractall(out.with_suffix(""))
    return out.with_suffix("")


@pytest.mark.needs_tools
def test_every_run_sees_the_clock_of_the_recording_and_sleep_moves_it(tmp_path):
    new(folder := tmp_path / "a", {"lab.py": TODAY} | SIGNED_NUMBERS)
    settings = re.sub(
        'clock = ".*?"', 'clock = "2019-12-31T23:55"', (folder / "assignment.toml").read_text()
    )
    write(folder, {"assignment.toml": settings})
    assert wsgrade("verify", "-a", folder, "--rewrite").returncode == 0
    assert [case.expected for case in load(str(folder)).cases if case.name in "ab"] == [
        "2019-12-31 23:58 2019\n",
        "2020-01-01 00:03 2020\n",
    ]
    assert grade({"lab.py": TODAY}, folder)["score"] == 100
    handout = write(handout_of(folder), {"lab.py": TODAY})
    assert re.search(r"the clock says .*2019", (handout / "handout.md").read_text())
    done = subprocess.run([other_python("3.9"), "check.pyz"], cwd=handout, capture_output=True)
    assert done.returncode == 0, done.stdout


@pytest.mark.slow
def test_a_python_that_a_test_starts_has_the_same_date(tmp_path):
    tests = "import subprocess, lab\ndef test_it():\n"
    tests += "    done = subprocess.run(['python3', 'lab.py'], capture_output=True, text=True)\n"
    tests += "    assert int(done.stdout) == lab.year()\n"
    program = "import time\ndef year():\n    return time.gmtime().tm_year\n"
    program += "if __name__ == '__main__':\n    print(year())\n"
    new(tmp_path / "a", {"lab.py": program, "test_lab.py": tests})
    assignment = load(str(tmp_path / "a"))._replace(clock="2019-03-04T05:06")
    assert (
        grade({"lab.py": program.replace("print(year())", "print(2019)")}, assignment)["score"]
        == 100
    )
    fixed = program.replace("return time.gmtime().tm_year", "return 2019 + 0")
    fixed = fixed.replace("print(year())", "print(time.gmtime().tm_year)")
    assert grade({"lab.py": fixed}, assignment)["score"] == 100


def test_the_usual_ways_to_draw_agree_and_another_order_is_flagged(tmp_path):
    new(folder := tmp_path / "a", {"lab.py": DICE} | SIGNED_NUMBERS)
    for way in ("randrange(1, 21)", "choice(range(1, 21))", "choices(range(1, 21))[0]"):
        assert grade({"lab.py": DICE.replace("randint(1, 20)", way)}, folder)["score"] == 100
    lines = DICE.splitlines()
    swapped = "\n".join([*lines[:2], lines[3], lines[2], lines[4]])
    assert grade({"lab.py": swapped}, folder)["flags"] == ["other random draws"]
    assert "flags" not in grade({"lab.py": DICE.replace("+ n", "- n")}, folder)
    text = (handout_of(folder) / "handout.md").read_text()
    assert text.index("randint(1, 20)") < text.index("randint(100, 999)")


def test_a_solution_with_its_own_seed_keeps_pythons_numbers(tmp_path):
    program = "import random\nrandom.seed(int(input()))\nprint(random.randint(1, 1000))\n"
    new(tmp_path / "a", {"lab.py": program} | SIGNED_NUMBERS)
    for case in load(str(tmp_path / "a")).cases:
        assert case.expected == f"{random.Random(int(case.input)).randint(1, 1000)}\n"


def test_a_seed_may_be_given_by_name(mean):
    assert grade({"lab.py": f"import random\nrandom.seed(a=1)\n{MEAN}"}, mean)["score"] == 100
