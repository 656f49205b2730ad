"""A program runs here as it does under plain Python. cases/running/ has labs where it did not."""

import subprocess
import sys

import pytest
from helpers import ROOT, check, grade, new, shared_runner, write, wsgrade

from grader.authoring.folder import load
from grader.grading.model.check import Case
from grader.grading.run.jobs import ProgramRunner
from grader.grading.run.perform import run_case
from grader.grading.runner import Runner
from grader.grading.source.program import Program

CASES = ROOT / "tests/cases/running"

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
def lab(tmp_path_factory):
    folder = tmp_path_factory.mktemp("plain") / "lab"
    files = {"lab.py": "import numpy\nprint(input())\n", "a.in": "1", "requirements.txt": "numpy"}
    new(folder, files)
    return load(str(folder)).setting(limits={"cpu_seconds": 20, "wait_seconds": 20})


@pytest.mark.parametrize("date_is_set", [False, True])
@pytest.mark.parametrize("name", PROGRAMS)
def test_a_program_prints_what_it_does_under_plain_python(name, date_is_set, lab, tmp_path):
    command = [sys.executable, "-c", PROGRAMS[name]]
    plain = subprocess.run(command, capture_output=True, text=True, check=True, cwd=tmp_path)
    assignment = lab._replace(reads_date=date_is_set, clock="2019-03-04T05:06", draws=False)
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


@pytest.mark.parametrize("name", SCORES)
def test_a_lab_is_set_whole_and_graded_as_plain_python_would(name, tmp_path):
    lab = tmp_path / "lab"
    done = wsgrade("new", lab, "--from", CASES / name / "solution")
    assert (done.returncode, "Not graded" in done.stdout) == (0, False), done.stderr
    assignment = load(str(lab))
    if name == "endless-on-one-input":  # A slow machine must still finish the large ones.
        assignment = assignment.setting(limits={"cpu_seconds": 4})
    students = sorted((CASES / name).glob("student*")) or [lab / "solution"]
    works = [{path.name: path.read_text() for path in one.glob("*.py")} for one in students]
    assert [grade(work, assignment)["score"] for work in works] == SCORES[name]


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
    assert wsgrade("new", tmp_path / "a", "--from", CASES / "zoneinfo/solution").returncode == 0
    assert (
        check(tmp_path / "a/solution", "-a", tmp_path / "a", WSGRADE_PORTABLE="1")["score"] == 100
    )


def test_requirements_are_read_as_pip_reads_them(tmp_path):
    listed = "--index-url https://example.org/simple\n-r more.txt\n-e .\n"
    listed += "pyyaml>=6 \\\n    --hash=sha256:00  # pinned\n"
    files = {
        "requirements.txt": listed.encode("utf-16"),
        "more.txt": "tqdm @ https://example.org/t",
    }
    new(tmp_path / "a", files | {"lab.py": "print(input())", "a.in": "1"})
    assert load(str(tmp_path / "a")).packages == ["tqdm", "pyyaml>=6"]


def sessions_for(work, lab, monkeypatch):
    """Return the result, and how many children had pytest."""
    started, run = [], Runner.run

    def counted(self, job, stdin, packages):
        started.append(packages.pytest)
        return run(self, job, stdin, packages)

    monkeypatch.setattr(Runner, "run", counted)
    return grade({"lab.py": work}, lab), sum(started)


def test_one_session_gives_the_verdicts_and_a_few_explain_any_failures(tmp_path, monkeypatch):
    right = "".join(f"def f{n}(x):\n    return x + {n}\n" for n in range(8))
    tests = "".join(
        f"def test_f{n % 8}_{n}():\n    assert f{n % 8}({n}) == {n + n % 8}\n" for n in range(16)
    )
    new(tmp_path / "a", {"lab.py": right, "test_lab.py": tests})
    lab = load(str(tmp_path / "a")).setting(limits={"cpu_seconds": 0.2})
    assert sessions_for(right, lab, monkeypatch)[1] == 1
    looping = right.replace("return x + 0", "while x: pass\n    return x")
    for work in (
        right.replace("x +", "1 + x +"),
        looping.replace("x + 1", "x"),
        right.replace("return", "while True: pass\n    return"),
    ):
        result, sessions = sessions_for(work, lab, monkeypatch)
        assert result["score"] < 100 and sessions <= 6


SIZE = "def size(n):\n    return abs(n)\ndef twice(n):\n    return 2 * n\n"
MAIN = "if __name__ == '__main__':\n    print(size(int(input())))\n"
ENDLESS = SIZE.replace("return abs(n)", "while True: pass")


def many_checks(kind, folder):
    """Return a lab with six checks of `size`, and then one of `twice`."""
    sizes = {
        "cases": {f"{n}.in": f"{n}\n" for n in range(6)},
        "script": {"test_a.py": "".join(f"assert size({n}) == {n}\n" for n in range(6))},
        "tests": {
            "test_a.py": "".join(
                f"def test_{n}():\n    assert size({n}) == {n}\n" for n in range(6)
            )
        },
        "calls": {},
    }[kind]
    new(
        folder,
        sizes | {"lab.py": SIZE + MAIN, "test_b.py": "def test_it():\n    assert twice(2) == 4\n"},
    )
    if kind == "calls":
        rows = ", ".join(f"{{ args = [{n}], returns = {n} }}" for n in range(6))
        with (folder / "assignment.toml").open("a") as settings:
            settings.write(f'[functions.size]\nparameters = ["n"]\ncalls = [{rows}]\n')
    return load(str(folder)).setting(limits={"cpu_seconds": 0.25})


@pytest.mark.parametrize("kind", ["cases", "calls", "tests", "script"])
def test_when_time_runs_out_a_function_that_has_not_timed_out_still_runs(
    kind, tmp_path, monkeypatch
):
    lab = many_checks(kind, tmp_path / "a")
    result = grade({"lab.py": ENDLESS + MAIN}, lab)
    assert (result["score"], any(mark["skipped"] for mark in result["checks"])) == (50, False)
    monkeypatch.setattr("grader.grading.run.jobs.PATIENCE", 0.5)
    result = grade({"lab.py": ENDLESS + MAIN}, lab)
    assert (result["score"], result["progress"]["twice"]) == (50, "works")
    assert sum(mark["skipped"] for mark in result["checks"]) == 4
    assert (
        result["findings"][-1]["title"] == "Not run: 4 checks"
        and "checks not run" in result["flags"]
    )


def test_past_the_deadline_there_is_a_result_and_nothing_is_called_wrong(tmp_path, monkeypatch):
    lab = many_checks("cases", tmp_path / "a")
    monkeypatch.setattr("grader.grading.grade.SECONDS", 0)
    result = grade({"lab.py": SIZE + MAIN}, lab, search=True)
    assert set(result["progress"].values()) == {"not run"}
    assert [finding["code"] for finding in result["findings"]] == ["not-run"]
    assert "checks not run" in result["flags"]


def test_a_slow_test_has_a_limit_of_its_own_which_follows_it(tmp_path):
    slow = "    assert total(9_000_000) == 40499995500000\n"
    tests = "def test_total():\n    assert total(3) == 3\n" + slow
    program = "def total(n):\n    return sum(iter(range(n)))\n"
    new(tmp_path / "a", {"lab.py": program, "test_lab.py": tests})
    limits = load(str(tmp_path / "a")).limits
    assert limits.of("test_lab.py::test_total__2")[0] > limits.cpu_seconds == 1
    assert "test_lab.py::test_total__1" not in limits.checks
    write(
        tmp_path / "a/checks",
        {"test_lab.py": tests.replace(":\n", ":\n    assert total(4) == 6\n")},
    )
    assert wsgrade("verify", "-a", tmp_path / "a", "--rewrite").returncode == 0
    assert list(load(str(tmp_path / "a")).limits.checks) == ["test_lab.py::test_total__3"]


def test_the_key_for_repeated_loops_still_loads():
    settings = ROOT / "tests/stored/8c68cdd/backups"
    assert "repeat_seconds" in (settings / "assignment.toml").read_text()
    assert grade({"m.py": "def dbl(x):\n    return x + x\n"}, settings)["score"] == 100
