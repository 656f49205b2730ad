"""Lay a case out as files, as `pairs.py` reads them."""

import shlex
from collections.abc import Iterable

from grader.grading.model.check import Case
from grader.grading.source.files import Files, in_folder


def question_files(case: Case) -> Files:
    files = {f"{case.name}.in": case.input.encode()} if case.has_input else {}
    if case.argv or not case.has_input:
        files[f"{case.name}.args"] = f"{shlex.join(case.argv)}\n".encode()
    return files


def answer_files(case: Case) -> Files:
    files = {f"{case.name}.out": case.expected.encode()}
    if case.errors:
        files[f"{case.name}.err"] = case.errors.encode()
    if case.status:
        files[f"{case.name}.status"] = b"%d\n" % case.status
    return files | in_folder(f"{case.name}.files", dict(case.written))


def files_of(cases: Iterable[Case]) -> Files:
    files: Files = {}
    for case in cases:
        files |= question_files(case) | answer_files(case)
    return files
