import fcntl
import gc
import os
import shutil
import zipfile

import pytest
from helpers import ROOT, change, unavailable, write, wsgrade
from hypothesis import settings

# With no compiled code to start from, every process that a test starts would take twice as long.
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, max_examples=200
)
settings.load_profile("seeded")


def pytest_collection_modifyitems(items):
    """The longest files start first, so that no core is idle at the end."""
    longest = ["runner", "strengthen", "repair", "hints", "project", "class", "pages"]
    longest += ["instructors_tests", "authoring", "versions", "gradescope", "whole_course"]
    order = {f"test_{name}": place for place, name in enumerate(longest)}
    items.sort(key=lambda item: order.get(item.path.stem, len(order)))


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
def term(tmp_path_factory, worker_id):
    """An instructor's folder with its two zips, each also unpacked. Tests must not change it.

    The first worker that needs it makes it for all.
    """
    own = tmp_path_factory.getbasetemp()
    shared = own if worker_id == "master" else own.parent
    with (shared / "term.lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not (shared / "term").exists():
            home = tmp_path_factory.mktemp("unfinished")
            set_term(home)
            home.rename(shared / "term")
    return shared / "term"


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
