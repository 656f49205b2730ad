"""Grade many submissions at once, keeping each result so that it is never worked out twice."""

from __future__ import annotations

import hashlib
import json
import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Iterable
from concurrent.futures import FIRST_COMPLETED, Future, ProcessPoolExecutor, wait
from pathlib import Path

from tqdm import tqdm

from grader.grade import grade
from grader.model.assignment import Assignment, Late, to_json
from grader.model.result import FORMAT, Result, from_dict, to_dict
from grader.run.runner import PACKAGE_ROOT, Runner
from grader.source.files import write_atomically
from grader.source.submission import Submission

MOST_ON_WINDOWS = 61  # Python cannot wait on more workers there.


class Store:
    """Results on disk, each named by a hash of everything that could change it."""

    def __init__(self, folder: Path, assignment: Assignment, search: bool) -> None:
        self.folder = folder
        # Late days and manual points are applied afterwards, so changing them regrades nobody.
        graded = assignment._replace(late=Late(), manual_points=0)
        self.base = hashlib.sha256(f"{sys.version}{search}{to_json(graded)}".encode())
        for path in sorted(Path(PACKAGE_ROOT, "grader").rglob("*.py")):
            self.base.update(path.read_bytes())

    def path(self, submission: Submission) -> Path:
        digest = self.base.copy()
        digest.update(ascii(submission).encode())
        return self.folder / f"{digest.hexdigest()[:32]}.json"

    def keep_only(self, paths: set[Path]) -> None:
        for path in set(self.folder.glob("*")) - paths:
            path.unlink()


def stored(path: Path) -> Result | None:
    """A result that is absent or damaged is simply worked out again."""
    try:
        data = json.loads(path.read_bytes())
        return from_dict(data) if data["format"] == FORMAT else None
    except (FileNotFoundError, ValueError, KeyError, TypeError):
        return None


def grade_into(path: Path, assignment: Assignment, submission: Submission, search: bool) -> None:
    with Runner() as runner:
        result = grade(assignment, submission, runner, search)
        write_atomically(
            path, json.dumps(to_dict(result) | {"hidden_details": result.hidden_details}).encode()
        )


def follow_parent() -> None:
    """Leave Ctrl-C to the parent, and end when it does, even if it is killed."""

    def end_with_parent() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=end_with_parent, daemon=True).start()


def grade_all(
    assignment: Assignment,
    work: Iterable[tuple[Path, Submission]],
    total: int,
    jobs: int,
    search: bool,
) -> tuple[int, dict[Path, str]]:
    """Return how many results were kept from before, and why any is missing."""
    running: dict[Future[None], Path] = {}
    started: set[Path] = set()
    kept, faults = 0, {}
    jobs = min(jobs, MOST_ON_WINDOWS) if os.name == "nt" else jobs
    with ProcessPoolExecutor(jobs, initializer=follow_parent) as pool:
        pool.submit(int).result()  # Start the workers before the progress bar's thread exists.
        progress = tqdm(total=total, unit=" students", disable=None, leave=False)

        def finish_some() -> None:
            for future in wait(running, return_when=FIRST_COMPLETED).done:
                path = running.pop(future)
                if error := future.exception():
                    faults[path] = str(error) or repr(error)
                progress.update()

        with progress:
            for path, submission in work:
                if path in started or stored(path):
                    kept += path not in started
                    progress.update()
                    continue
                started.add(path)
                running[pool.submit(grade_into, path, assignment, submission, search)] = path
                # Only a few are held at once, so memory does not grow with the class.
                if len(running) > jobs:
                    finish_some()
            while running:
                finish_some()
    return kept, faults
