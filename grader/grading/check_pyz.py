"""The whole of check.pyz: grade a student's own files on the public checks."""

import argparse
import os
import sys
from pathlib import Path
from tempfile import TemporaryDirectory
from zipfile import ZipFile

from grader.grading.command import add_report_options, run_command
from grader.grading.feedback.terminal import show
from grader.grading.grade import grade
from grader.grading.model.assignment import Assignment
from grader.grading.model.errors import GraderError
from grader.grading.run.packages import path_of
from grader.grading.run.trials import needs_pytest
from grader.grading.runner import Runner
from grader.grading.saving import from_json
from grader.grading.source.program import program_in
from grader.grading.submission import Submission, read_submission

TOO_OLD = (
    "Your tests need pytest, which needs a newer Python than this. The server will grade them."
)


def unpack_pytest(archive: ZipFile, folder: str) -> None:
    """A confined child can import only from files."""
    archive.extractall(
        folder, [name for name in archive.namelist() if name.startswith("packages/")]
    )
    os.chmod(folder, 0o755)
    sys.path.insert(0, os.path.join(folder, "packages"))


def gradable(
    assignment: Assignment, submission: Submission, archive: ZipFile, folder: str, has_pytest: bool
) -> Assignment:
    """Make pytest ready if it is needed. If it cannot be, leave out the student's own tests."""
    program = program_in(submission, assignment)
    if not assignment.suites and not (program and program.tests and needs_pytest(program.tests)):
        return assignment
    if has_pytest:
        unpack_pytest(archive, folder)
    if path_of("pytest"):
        return assignment
    note = f"{TOO_OLD} {assignment.server_only}"
    return assignment.setting(tests={"count_points": 0})._replace(server_only=note)


def main(pyz: str, has_pytest: bool) -> int:
    """`has_pytest` is whether the copy that we carry runs on this Python."""
    parser = argparse.ArgumentParser(description="Check your work before you hand it in.")
    parser.add_argument("path", nargs="?", type=Path, help="your program, or its folder")
    add_report_options(parser)
    options = parser.parse_args()

    def check() -> int:
        with ZipFile(pyz) as archive, TemporaryDirectory() as folder, Runner() as runner:
            assignment = from_json(archive.read("assignment.json").decode())
            if not (assignment.checks or assignment.max_score):
                raise GraderError(f"there is nothing to check here. {assignment.server_only}")
            likely = [Path(assignment.program), Path(pyz).parent / assignment.program, Path()]
            path = options.path or next(path for path in likely if path.exists())
            submission = read_submission(path, assignment)
            assignment = gradable(assignment, submission, archive, folder, has_pytest)
            result = grade(assignment, submission, runner)
        return show(
            result.for_students(assignment.detail), options.json, options.full, by_count=True
        )

    return run_command("check.pyz", check)
