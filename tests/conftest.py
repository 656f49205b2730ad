import functools
import gc
import os
import shutil
import tempfile
import zipfile
from collections import Counter
from importlib import metadata

import pytest
from hypothesis import settings

from grader.authoring.folder import load

from support.doubling import TESTS, work
from support.gradebooks import POLICY, RIGHT
from support.helpers import (
    ROOT,
    change,
    files_under,
    made_once,
    new,
    new_from,
    unavailable,
    write,
    wsgrade,
)
from support.library_lab import LIBRARY
from support.mean_lab import MEAN, small_lab
from support.pytest_labs import HALVES, MIXED
from support.repairs import TEAMS, TEAMS_TESTS
from support.small_labs import ASSERTED_LAB, ASSERTS

# With no compiled code to start from, every process that a test starts would take twice as long.
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, max_examples=200
)
settings.load_profile("seeded")


# The kit asks this for each handout, and it reads every package that is installed.
metadata.packages_distributions = functools.cache(metadata.packages_distributions)


def pytest_configure(config):
    if not hasattr(config, "workerinput"):  # The workers inherit it.
        share = tempfile.TemporaryDirectory()
        config.add_cleanup(share.cleanup)
        os.environ["WSGRADE_TESTS_SHARE"] = share.name


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """Mark as `quick` what `make test` runs: all but the slow cases, and those that need tools."""
    counts = Counter()
    for item in items:
        slow, test = item.get_closest_marker("slow"), (item.path, item.originalname)
        counts[test] += 1
        if item.get_closest_marker("needs_tools") or "browser" in item.fixturenames:
            continue
        if slow is None or counts[test] <= slow.kwargs.get("quick", 0):
            item.add_marker("quick")


def pytest_collection_finish():
    """As the command does for itself. Grading makes many objects and little garbage."""
    gc.freeze()
    gc.set_threshold(100_000)


def set_term(home):
    assert wsgrade("new", home / "p2", "--seed", 86753091, process=True).returncode == 0
    for command in ("handout", "gradescope"):
        done = wsgrade(command, "-a", home / "p2", "--out", home / f"{command}.zip", process=True)
        assert done.returncode == 0
        with zipfile.ZipFile(home / f"{command}.zip") as archive:
            archive.extractall(home / command)


@pytest.fixture(scope="session")
def term(tmp_path_factory):
    """An instructor's folder with its two zips, each also unpacked. Tests must not change it."""
    with made_once("term") as folder:
        if not folder.exists():
            home = tmp_path_factory.mktemp("unfinished")
            set_term(home)
            shutil.move(home, folder)
    return folder


@pytest.fixture(scope="session")
def brief(tmp_path_factory):
    """The word search with three cases and short limits, for tests that start many runs or wait."""
    folder = tmp_path_factory.mktemp("brief") / "brief"
    shutil.copytree(
        ROOT / "assignments/wordsearch", folder, ignore=shutil.ignore_patterns("*.in", "*.out")
    )
    write(
        folder / "solution",
        {name: (ROOT / name).read_text() for name in ("wordsearch.py", "wstests.py")},
    )
    (folder / "public").mkdir()
    for kind in ("in", "out"):
        for case in ("test1", "test2"):
            shutil.copy(ROOT / f"tests_{kind}/{case}.{kind}", folder / "public")
        shutil.copy(
            ROOT / f"assignments/wordsearch/hidden/02-across-edges.{kind}", folder / "hidden"
        )
    change(folder / "assignment.toml", "wait_seconds = 2", "wait_seconds = 0.4")
    change(folder / "assignment.toml", "memory_mb = 256", "memory_mb = 80")
    return folder


@pytest.fixture(scope="module")
def browser():
    from playwright.sync_api import sync_playwright

    path = shutil.which("chromium") or shutil.which("chromium-browser") or unavailable("Chromium")
    with sync_playwright() as playwright:
        chromium = playwright.chromium.launch(executable_path=path, args=["--disable-gpu"])
        window = chromium.new_context(offline=True)
        window.new_page()  # Keeps the window open, as a new one takes longer than most tests.
        yield window


@pytest.fixture
def page(browser):
    page, trouble = browser.new_page(), []
    page.on("dialog", lambda dialog: (trouble.append(dialog.message), dialog.dismiss()))
    page.on("pageerror", lambda error: trouble.append(error.message))
    page.on("request", lambda asked: asked.url.startswith("file:") or trouble.append(asked.url))
    yield page
    page.evaluate("localStorage.clear()")
    page.close()
    assert trouble == []


@pytest.fixture(scope="session")
def making_change(tmp_path_factory):
    folder = tmp_path_factory.mktemp("change") / "change"
    new(folder, files_under(ROOT / "examples/change/solution"), "--student-tests")
    return folder


@pytest.fixture(scope="session")
def asserts_lab(tmp_path_factory):
    folder = tmp_path_factory.mktemp("lab") / "a"
    said = new(folder, {"lab.py": ASSERTED_LAB, "checks.py": ASSERTS})
    change(folder / "assignment.toml", "left_out = []", 'left_out = ["checks.py::assert 10"]')
    return folder, said


@pytest.fixture
def project2(term, tmp_path):
    return shutil.copytree(term / "p2", tmp_path / "p2")


@pytest.fixture(scope="session")
def late_lab(tmp_path_factory):
    folder = tmp_path_factory.mktemp("lab") / "lab"
    new(folder, {"lab.py": RIGHT, "tests.py": "assert double(2) == 4\nassert double(5) == 10\n"})
    change(folder / "assignment.toml", "[gradescope]", f"{POLICY}[gradescope]")
    return folder


@pytest.fixture(scope="session")
def library(tmp_path_factory):
    folder = tmp_path_factory.mktemp("library") / "a"
    new(folder, LIBRARY)
    return folder


@pytest.fixture(scope="session")
def mixed(tmp_path_factory):
    folder = tmp_path_factory.mktemp("mixed") / "a"
    script = "from lab import double, half\nassert double(5) == 10\nassert half(5) == 2.5\n"
    new(folder, {"lab.py": HALVES, "test_lab.py": MIXED, "tests.py": script})
    return load(str(folder)).setting(limits={"cpu_seconds": 0.5})


@pytest.fixture(scope="session")
def teams(tmp_path_factory):
    folder = tmp_path_factory.mktemp("teams") / "a"
    new(folder, {"lab.py": TEAMS, "tests.py": TEAMS_TESTS})
    return load(str(folder))


@pytest.fixture(scope="session")
def coins_lab(tmp_path_factory):
    folder = tmp_path_factory.mktemp("change") / "a"
    new_from(folder, ROOT / "examples/change/solution")
    return folder


@pytest.fixture(scope="session")
def doubling(tmp_path_factory):
    folder = tmp_path_factory.mktemp("lab") / "lab"
    new(folder, {"lab.py": work(10, "ours"), "tests.py": TESTS})
    return folder


@pytest.fixture(scope="session")
def mean(tmp_path_factory):
    return small_lab(
        tmp_path_factory.mktemp("mean"),
        MEAN,
        tests="assert mean([1, 2]) == 1.5\nassert mean([4]) == 4\n",
    )
