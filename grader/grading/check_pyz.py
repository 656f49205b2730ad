"""The whole of check.pyz: grade a student's own files on the public checks."""

import argparse
import sys
from pathlib import Path

from grader.grading.command import add_report_options, run_command
from grader.grading.feedback.terminal import show
from grader.grading.grade import grade
from grader.grading.model.saving import from_json
from grader.grading.runner import Runner
from grader.grading.submission import read_submission


def main(assignment_json: str) -> int:
    parser = argparse.ArgumentParser(description="Check your work before you hand it in.")
    parser.add_argument("path", nargs="?", type=Path, help="your program, or its folder")
    add_report_options(parser)
    options = parser.parse_args()

    def check() -> int:
        assignment = from_json(assignment_json)
        likely = [Path(assignment.program), Path(sys.argv[0]).with_name(assignment.program), Path()]
        path = options.path or next(path for path in likely if path.exists())
        with Runner() as runner:
            result = grade(assignment, read_submission(path, assignment), runner)
        return show(result.for_students(assignment.detail), options.json, options.full)

    return run_command("check.pyz", check)
