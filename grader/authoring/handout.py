"""`wsgrade handout`: what students download. It holds no solution, bug, hidden case or seed."""

from __future__ import annotations

from grader.authoring.folder import Folder
from grader.authoring.handout_text import handout_html, handout_markdown
from grader.authoring.pictures import pictures_in
from grader.authoring.publish import grader_files
from grader.authoring.starter import starter_files
from grader.model.assignment import Assignment, Function, to_json
from grader.model.errors import GraderError
from grader.model.result import rounded
from grader.packs import author_for
from grader.run.runner import Runner
from grader.source.files import Files, encoded, read_text
from grader.source.zips import zipped
from grader.text import counted, listed

CHECK_MAIN = """\
import os
import sys

if sys.version_info < (3, 9):
    sys.exit("check.pyz needs Python 3.9 or newer")

from grader.check_pyz import main

settings = __loader__.get_data(os.path.join(os.path.dirname(__file__), "assignment.json"))
sys.exit(main(settings.decode()))
"""


def public_function(function: Function) -> Function:
    calls = [call for call in function.calls if not call.hidden]
    return function._replace(calls=calls, points=function.points * len(calls) / len(function.calls))


def public_part(assignment: Assignment) -> Assignment:
    """Return what check.pyz grades. Each check keeps the points that it has on the server."""
    cases = [case for case in assignment.cases if not case.hidden]
    functions = [public_function(function) for function in assignment.functions]
    if (assignment.cases and not cases) or not all(function.calls for function in functions):
        raise GraderError("a handout needs a public case, and a public call for each function")
    share, output = len(cases) / (len(assignment.cases) or 1), assignment.output._asdict()
    scaled = {key: output[key] * share for key in ("answer_points", "exact_points")}
    public = assignment._replace(cases=cases, functions=functions, bugs=[], solution="", modules={})
    public = public.setting(output=scaled, tests={"bug_points": 0})
    calls = sum(call.hidden for function in assignment.functions for call in function.calls)
    hidden = {"hidden case": len(assignment.cases) - len(cases), "hidden call": calls}
    rest = [counted(count, name) for name, count in hidden.items() if count]
    if assignment.bugs:
        rest.append("whether your asserts are right and catch our bugs")
    points = rounded(assignment.max_score - public.max_score)
    note = f"Only the server grades the other {points} points: {listed(rest)}." if rest else ""
    return public._replace(server_only=note)


def check_pyz(assignment: Assignment) -> bytes:
    settings = to_json(public_part(assignment))
    files = encoded({"__main__.py": CHECK_MAIN, "assignment.json": settings})
    return zipped(files | grader_files(assignment))


def handout_zip(assignment: Assignment, folder: Folder, runner: Runner) -> Files:
    files = {"check.pyz": check_pyz(assignment), **starter_files(assignment)}
    author = author_for(assignment, runner)
    markdown = handout_markdown(author, read_text(folder.path / "handout.md"))
    files |= pictures_in(markdown, folder.path)
    files["handout.md"] = markdown.encode()
    files["handout.html"] = handout_html(assignment.title, markdown).encode()
    for case in public_part(assignment).cases:
        files[f"{case.name}.in"] = case.input.encode()
        files[f"{case.name}.out"] = case.expected.replace("\r\n", "\n").encode()
    return files
