"""The upload zip, laid out as Gradescope does it and run by Python 3.10 in 768 MB."""

import json
import os
import shutil
import subprocess
import zipfile
from pathlib import Path

import gradescope_utils
import pytest
from helpers import LINUX_ONLY, ROOT, change, check, other_python, submission, write, wsgrade

pytestmark = LINUX_ONLY


@pytest.fixture(scope="module")
def image(tmp_path_factory, term):
    """The bin folder of a Python 3.10 that has gradescope-utils and nothing else."""
    home = tmp_path_factory.mktemp("image")
    subprocess.run([other_python("3.10"), "-m", "venv", "--without-pip", home], check=True)
    package = Path(gradescope_utils.__file__).parent
    shutil.copytree(package, home / "lib/python3.10/site-packages" / package.name)
    # Each copy of the zip's files then starts without compiling them.
    subprocess.run([home / "bin/python", "-m", "compileall", "-q", term / "gradescope"], check=True)
    return home / "bin"


def autograde(image, source, home, files, launcher="", metadata="{}"):
    shutil.copytree(source, home / "source")
    shutil.copy(source / "run_autograder", home)
    (home / "run_autograder").chmod(0o755)
    (home / "submission").mkdir()
    write(home / "submission", files)
    write(home, {"submission_metadata.json": metadata})
    environment = {"PATH": f"{image}:{os.defpath}"}
    subprocess.run(
        f"ulimit -v 786432; {launcher} ./run_autograder",
        shell=True,
        cwd=home,
        env=environment,
        timeout=300,
    )
    assert os.listdir(home / "results") == ["results.json"]
    return json.loads((home / "results/results.json").read_text())


def test_the_zip_is_as_gradescope_wants_it(term):
    with zipfile.ZipFile(term / "gradescope.zip") as archive:
        for name in ("setup.sh", "run_autograder"):
            assert archive.getinfo(name).external_attr >> 16 & 0o111 == 0o111
            assert b"\r" not in archive.read(name)
        assert b"gradescope-utils==0.5.0" in archive.read("setup.sh")


SUBMISSIONS = {
    "right": submission(),
    "wrong": submission(
        ("range(4)", "range(3)"), ("def main():\n", "def main():\n    print('<b>' * 20_000)\n")
    ),
    "looping": submission(("text.find(word, at + 1)", "text.find(word, at)")),
    "growing": submission(("def main():\n", "def main():\n    s = 'x'\n    while s: s *= 1000\n")),
    "empty": {"wordsearch.py": ""},
    "nothing": {},
}


@pytest.mark.parametrize("name", SUBMISSIONS)
def test_the_score_is_that_of_wsgrade_check(image, term, tmp_path, name):
    results = autograde(image, term / "gradescope", tmp_path, SUBMISSIONS[name])
    expected = check(tmp_path / "submission", "-a", term / "p2", search=True)
    tests = results["tests"]
    assert results["score"] == expected["score"] == round(sum(test["score"] for test in tests), 2)
    assert round(sum(test["max_score"] for test in tests), 2) == 100
    made = [check for check in expected["checks"] if not check["unchecked"]]
    assert len(tests) == len(made) + (made != expected["checks"])
    for test in tests:
        assert test["score"] == round(test["score"], 2) <= test["max_score"]
        assert (test["status"] == "passed") == (test["score"] == test["max_score"])
        assert (test["output_format"], test["visibility"]) == ("text", "visible")
    assert results["output_format"] == "text"
    assert "The fix" not in json.dumps(results)
    assert all(f"[{finding['code']}]" in results["output"] for finding in expected["findings"])
    assert len(json.dumps(results)) < 60_000


@pytest.mark.parametrize(
    ("path", "mode"),
    [
        ("source/assignment.json", "r"),
        ("results/mine.json", "w"),
        ("submission_metadata.json", "r"),
    ],
)
@pytest.mark.parametrize(
    "launcher", ["", f"python3 {ROOT}/tests/without_landlock.py"], ids=["as is", "no landlock"]
)
def test_a_submission_cannot_reach_the_source_or_the_results(
    image, term, tmp_path, path, mode, launcher
):
    reach = ("def main():\n", f"def main():\n    open({str(tmp_path / path)!r}, {mode!r})\n")
    results = autograde(image, term / "gradescope", tmp_path, submission(reach), launcher)
    assert not (launcher and "landlock" in results["extra_data"]["protections"])
    assert "PermissionError" in results["output"]


def test_a_fault_of_ours_says_so(image, term, tmp_path):
    source = shutil.copytree(term / "gradescope", tmp_path / "broken")
    (source / "assignment.json").write_text("{")
    assert "our fault" in autograde(image, source, tmp_path / "run", submission())["output"]


def test_hidden_checks_can_be_held_back(image, term, tmp_path):
    folder = shutil.copytree(term / "p2", tmp_path / "p2")
    change(folder / "assignment.toml", 'visibility = "visible"', 'visibility = "after_due_date"')
    wsgrade("gradescope", "-a", folder, "--out", tmp_path / "g.zip")
    shutil.unpack_archive(tmp_path / "g.zip", tmp_path / "zip")
    only_hidden = (
        'for i in range(words.count(" ") + 1)',
        'for i in range(words.count(" ") + (" " in words))',
    )
    results = autograde(image, tmp_path / "zip", tmp_path / "run", submission(only_hidden))
    assert results["score"] < 100
    assert all(
        (t["visibility"] == "after_due_date") == ("(hidden)" in t["name"]) for t in results["tests"]
    )
    assert "missing-word" not in results["output"]
    assert str(results["score"]) not in results["output"]
    assert any("missing-word" in test.get("output", "") for test in results["tests"])


@pytest.mark.parametrize(
    ("own_due", "score"), [(None, 80), ("2026-12-08T23:59:00.000000-08:00", 90)]
)
def test_lateness_comes_from_the_metadata(image, term, tmp_path, own_due, score):
    source = shutil.copytree(term / "gradescope", tmp_path / "zip")
    change(source / "assignment.json", '"percent_per_day": 0', '"percent_per_day": 10')
    metadata = {
        "created_at": "2026-12-09T09:00:00.365935-08:00",
        "assignment": {"due_date": "2026-12-07T23:59:00.000000-08:00"},
        "users": [{"assignment": {"due_date": own_due}}],
    }
    results = autograde(
        image, source, tmp_path / "run", submission(), metadata=json.dumps(metadata)
    )
    assert results["score"] == round(sum(test["score"] for test in results["tests"]), 2) == score
    assert f"late (10% of the total a day) = {score} / 100" in " ".join(results["output"].split())
