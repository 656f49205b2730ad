import pytest

from grader.authoring.folder import load
from grader.grading.runner import Runner

from support.helpers import grade, new


def sessions_for(work, lab, monkeypatch):
    """Return the result, and how many children had pytest."""
    started, run = [], Runner.run

    def counted(self, job, stdin, packages):
        started.append(packages.pytest)
        return run(self, job, stdin, packages)

    monkeypatch.setattr(Runner, "run", counted)
    return grade({"lab.py": work}, lab), sum(started)


@pytest.mark.slow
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
