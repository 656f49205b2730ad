"""Store what was observed, so that a lab loads without running its solution."""

from collections.abc import Mapping, Sequence

from grader.authoring.folder import Folder, load_whole
from grader.authoring.secrecy.observed import NAME, digest_for, read_observed
from grader.authoring.secrecy.observing import observe
from grader.authoring.secrecy.rows import fingerprints
from grader.grading.runner import Runner
from grader.writing_files import write_atomically


def store_observed(
    folder: Folder, runner: Runner, lost: Mapping[str, Sequence[str]] | None = None
) -> bool:
    """Return whether it has changed. `lost` has the hidden tests that are no longer listed."""
    assignment, before = load_whole(folder), read_observed(folder.path)
    if assignment.puzzle and not (assignment.suites or assignment.given):
        return False
    checking, resting = assignment.checking, before.resting if lost is None else lost
    observed = observe(assignment, runner)._replace(
        digest=digest_for(assignment),
        listed=checking.recorded,
        tests=fingerprints(assignment, assignment.graded_tests),
        resting=resting if checking.failing or checking.left_out else {},  # They may come back.
    )
    write_atomically(folder.path / NAME, observed.text().encode())
    return observed.text() != before.text()
