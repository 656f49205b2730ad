import pytest

from grader.authoring.folder import load

from support.doubling import work
from support.helpers import ROOT, change, grade, new, write, wsgrade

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


@pytest.mark.slow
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


@pytest.mark.slow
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


@pytest.mark.slow
def test_a_run_near_its_limit_is_flagged(tmp_path):
    program = "print(int(input()) * 2)\n"
    new(folder := tmp_path / "a", {"lab.py": program, "a.in": "3\n"})
    change(folder / "assignment.toml", "cpu_seconds = 1", "cpu_seconds = 2")
    slow = "import time\nwhile time.process_time() < 1.6: pass\n" + program
    result = grade({"lab.py": slow}, folder)
    assert (result["score"], result["flags"]) == (100, ["near the time limit"])
    assert "flags" not in grade({"lab.py": program}, folder)


@pytest.mark.slow
@pytest.mark.parametrize(
    "values",
    [[3, -1, -2, -4, 5, 6], [-1, -2, 3, -4, 5, 6], [-1, 2, -3, 4, -5, 6], [-1, -2, 3, 4, 5, -6]],
)
@pytest.mark.parametrize(
    "form", ["assert size({0}) == {1}", "def test_{1}(): assert size({0}) == {1}"]
)
def test_a_loop_that_is_endless_on_some_inputs_costs_only_those(values, form, tmp_path):
    solution = "def size(n):\n    return abs(n)\n"
    main = "if __name__ == '__main__':\n    print(size(int(input())))\n"
    files = {f"{place}.in": f"{value}\n" for place, value in enumerate(values)}
    files["tests.py"] = "".join(form.format(value, abs(value)) + "\n" for value in values)
    new(tmp_path / "a", files | {"lab.py": solution + main})
    looping = "def size(n):\n    while n < 0:\n        pass\n    return n\n"
    lab = load(str(tmp_path / "a")).setting(limits={"cpu_seconds": 0.25})
    assert grade({"lab.py": looping + main}, lab)["score"] == 50


def test_calls_after_two_endless_ones_are_still_graded(tmp_path):
    files = {"lab.py": "def size(n):\n    return abs(n)\n", "t.py": "assert size(7) == 7\n"}
    new(tmp_path / "a", files)
    settings = tmp_path / "a/assignment.toml"
    rows = ", ".join(f"{{ args = [{n}], returns = {abs(n)} }}" for n in (-1, -2, 3, -4, 5, 6, 8))
    settings.write_text(f"{settings.read_text()}calls = [{rows}]\n")
    looping = "def size(n):\n    while n < 0:\n        pass\n    return n\n"
    lab = load(str(tmp_path / "a")).setting(limits={"cpu_seconds": 0.25})
    assert grade({"lab.py": looping}, lab)["score"] == 62.5


def test_ctrl_c_in_a_child_is_no_crash(doubling):
    program = "import os, signal\nos.kill(os.getpid(), signal.SIGINT)\n" + work(10, "w")
    assert grade({"lab.py": program}, doubling)["score"] == 100
