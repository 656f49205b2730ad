from unittest import mock

from grader.authoring.folder import load
from grader.grading.runner import Runner


def test_loading_what_new_made_runs_nothing(library, making_change, term):
    with mock.patch.object(Runner, "run", side_effect=AssertionError("a child was started")):
        assert all(load(str(folder)).checks for folder in (library, making_change, term / "p2"))
