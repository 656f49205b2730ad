"""`wsgrade handout`: what students download. It holds no solution, bug, hidden case or seed."""

from __future__ import annotations

import html
import re
from pathlib import Path

from markdown_it import MarkdownIt

from grader.authoring.folder import Folder
from grader.authoring.handout_text import handout_markdown
from grader.authoring.pictures import pictures_in
from grader.authoring.publish import Files, grader_files, zipped
from grader.authoring.starter import starter_files
from grader.model.assignment import Assignment, Function, to_json
from grader.model.errors import GraderError
from grader.model.result import rounded
from grader.packs import author_for
from grader.run.runner import Runner
from grader.source.files import read_text
from grader.text import counted, listed

LONGEST_GRID_CELL = 6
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
    share, output = len(cases) / (len(assignment.cases) or 1), assignment.output
    public = assignment._replace(
        cases=cases,
        functions=functions,
        output=output._replace(
            answer_points=output.answer_points * share, exact_points=output.exact_points * share
        ),
        tests=assignment.tests._replace(bug_points=0),
        bugs=[],
        solution="",
        modules={},
    )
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
    files = {"__main__.py": CHECK_MAIN.encode(), "assignment.json": settings.encode()}
    return zipped(files | grader_files(assignment))


def with_class(table: re.Match[str]) -> str:
    """A table of short cells is a picture of a grid, in which emphasis marks a cell."""
    cells = re.findall(r"(?s)<td[^>]*>(.*?)</td>", table[0])
    is_grid = all(len(re.sub("<[^>]*>", "", cell)) <= LONGEST_GRID_CELL for cell in cells)
    return (
        table[0].replace("<table>", '<table class="grid">', 1)
        if is_grid and len(cells) > 8
        else table[0]
    )


def handout_html(title: str, markdown: str) -> str:
    page = (Path(__file__).with_name("templates") / "handout.html").read_text(encoding="utf-8")
    body = MarkdownIt("commonmark", {"html": False}).enable("table").render(markdown)
    body = re.sub(r"(?s)<table>.*?</table>", with_class, body)
    return page.replace("{{title}}", html.escape(title)).replace("{{body}}", body)


def handout_files(assignment: Assignment, folder: Folder, runner: Runner) -> Files:
    files = {"check.pyz": check_pyz(assignment), **starter_files(assignment)}
    markdown = handout_markdown(
        assignment,
        read_text(folder.path / "handout.md"),
        author_for(assignment, runner).handout_parts(),
    )
    files |= pictures_in(markdown, folder.path)
    files["handout.md"] = markdown.encode()
    files["handout.html"] = handout_html(assignment.title, markdown).encode()
    for case in public_part(assignment).cases:
        files[f"{case.name}.in"] = case.input.encode()
        files[f"{case.name}.out"] = case.expected.replace("\r\n", "\n").encode()
    return files
