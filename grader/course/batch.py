"""Grade many submissions at once, keeping each result so that it is never worked out twice."""

import hashlib
import json
import multiprocessing
import os
import signal
import sys
import threading
from concurrent.futures import ProcessPoolExecutor
from functools import cache
from multiprocessing.util import Finalize
from pathlib import Path

from tqdm import tqdm

from grader.grading.grade import grade
from grader.grading.model.assignment import Assignment, Late
from grader.grading.model.result import FORMAT, Result, from_dict, to_dict
from grader.grading.runner import PACKAGE_ROOT, Runner
from grader.grading.saving import to_json
from grader.grading.submission import Submission
from grader.writing_files import write_atomically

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


@cache
def own_runner() -> Runner:
    """Starting one takes as long as grading a right submission, so each process keeps its own."""
    runner = Runner().__enter__()
    Finalize(None, runner.__exit__, exitpriority=0)  # A pool's process skips atexit.
    return runner


def grade_into(path: Path, assignment: Assignment, submission: Submission, search: bool) -> None:
    result = grade(assignment, submission, own_runner(), search)
    data = to_dict(result) | {"hidden_details": result.hidden_details}
    write_atomically(path, json.dumps(data).encode())


def follow_parent() -> None:
    """Leave Ctrl-C to the parent, and end when it does, even if it is killed."""

    def end_with_parent() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=end_with_parent, daemon=True).start()


def grade_all(
    assignment: Assignment, work: dict[Path, Submission], jobs: int, search: bool
) -> dict[Path, str]:
    """Store a result at each path. Return why any is missing."""
    faults = {}
    jobs = max(1, min(jobs, len(work), MOST_ON_WINDOWS if os.name == "nt" else jobs))
    with ProcessPoolExecutor(jobs, initializer=follow_parent) as pool:
        futures = {p: pool.submit(grade_into, p, assignment, work[p], search) for p in work}
        try:
            for path in tqdm(work, unit=" students", disable=None, leave=False):
                if error := futures[path].exception():
                    faults[path] = str(error) or repr(error)
        finally:
            pool.shutdown(cancel_futures=True)  # So that Ctrl-C has few to wait for.
    return faults
