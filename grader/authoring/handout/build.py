"""`wsgrade handout`: what students download. It holds no solution, bug, hidden case or seed."""

import re
from functools import partial

from grader.authoring.author import Author
from grader.authoring.cases import files_of
from grader.authoring.files import files_under, warn
from grader.authoring.folder import TEMPLATES, Folder
from grader.authoring.handout.checker import check_pyz, python_needed
from grader.authoring.handout.data import data_to_tell
from grader.authoring.handout.draws import sentences_on_draws
from grader.authoring.handout.hidden_only import only_hidden, words_with_files
from grader.authoring.handout.links import linked_files, pictures_in, targets_in
from grader.authoring.handout.markdown import headings_in, outside_code, title_in, without_comments
from grader.authoring.handout.page import handout_html
from grader.authoring.handout.parts import (
    fields_of,
)
from grader.authoring.handout.public import public_part
from grader.authoring.handout.starter import starter_files
from grader.authoring.packs import author_for
from grader.authoring.summary import some
from grader.grading.model.assignment import Assignment
from grader.grading.model.errors import GraderError
from grader.grading.runner import Runner
from grader.grading.source.files import Files, read_text
from grader.grading.source.program import supplied_names
from grader.grading.text import counted

FIELD = r"\{\{\s*(\w+)\s*\}\}"
ADDED = {
    "supplied": "Files that you are given",
    "data": "Data",
    "example": "Example",
    "functions": "Functions",
    "rules": "Rules",
    "checking": "Checking your work",
    "rubric": "Grading",
}


def with_head(template: str, due: str) -> str:
    """The title in the settings heads the page, and the due time comes straight after."""
    head, placed = "# {{title}}", {found[1] for found in outside_code(FIELD, template)}
    lines, first = template.split("\n"), title_in(template)
    titles = (h for h in headings_in(template) if h.level == 1 and re.search(FIELD, h.words))
    own = next(titles, None)
    when = ["", "{{due}}"] if due and "due" not in placed else []
    if own:
        return "\n".join(lines[: own.end] + when + lines[own.end :])
    return "\n".join([head, *when, *(lines[first.end :] if first else ["", *lines])])


def with_section(template: str, heading: str, text: str) -> str:
    """Where the instructor has such a section already, ours goes at its end."""
    headings, lines = headings_in(template), template.split("\n")
    for place, own in enumerate(headings):
        if own.words.strip(":*").casefold() in (heading.casefold(), f"{heading.casefold()}s"):
            ends = [later.start for later in headings[place + 1 :] if later.level <= own.level]
            end = min(ends, default=len(lines))
            return "\n".join(["\n".join(lines[:end]).rstrip(), "", text, "", *lines[end:]])
    return f"{template}\n## {heading}\n\n{text}\n"


def without_section(template: str, name: str) -> str:
    """Drop a heading that has nothing under it but an empty part."""
    headings, lines = headings_in(template), template.split("\n")
    for own, end in zip(headings, [*(later.start for later in headings[1:]), len(lines)]):
        if "".join(lines[own.end : end]).replace(" ", "") == f"{{{{{name}}}}}":
            return "\n".join(lines[: own.start] + lines[end:])
    return template


def told_in(template: str, assignment: Assignment) -> str:
    """Return what students can read without the parts that we write."""
    texts = [template, words_with_files(assignment, hidden=False)]
    texts += [function.about for function in assignment.functions]
    texts += [text.decode(errors="replace") for text in starter_files(assignment).values()]
    return "\n".join(texts)


def handout_markdown(author: Author, template: str) -> str:
    """Fill in each {{name}}. What is graded is added at the end if the template leaves it out."""
    render = partial(fields_of, a=author.assignment)
    from_pack = author.handout_parts(render)
    assignment = author.assignment
    draws = list(sentences_on_draws(assignment, author.runner))
    facts: dict[str, object] = {"given": list(public_part(assignment).given), "draws": draws}
    facts["uses_clock"] = bool(assignment.clock) and assignment.reads_date
    facts |= {"python": python_needed(assignment), "already": supplied_names(assignment)}
    template = without_comments(template.replace("\r\n", "\n"))
    facts["hidden_only"] = [] if assignment.puzzle else list(only_hidden(assignment, template))
    told = told_in(template, assignment)
    facts["tables"] = (
        [] if assignment.puzzle else list(data_to_tell(assignment, told, author.runner))
    )
    parts = render(TEMPLATES / "handout_parts.md", **facts, **from_pack) | from_pack
    template = with_head(template, parts["due"])
    used = {found[1] for found in outside_code(FIELD, template)}
    for name in sorted(used):
        if name not in parts:
            known = ", ".join(sorted(parts))
            raise GraderError(f"handout.md has {{{{{name}}}}}, which is not one of {known}")
    for name, heading in ADDED.items():
        if parts[name] and name not in used:
            template = with_section(template, heading, f"{{{{{name}}}}}")
        elif not parts[name]:
            template = without_section(template, name)
    for found in reversed(outside_code(FIELD, template)):
        template = template[: found.start()] + parts[found[1]] + template[found.end() :]
    return template


def handout_zip(assignment: Assignment, folder: Folder, runner: Runner) -> Files:
    public = public_part(assignment)
    files = {**public.given, "check.pyz": check_pyz(assignment), **starter_files(assignment)}
    author = author_for(assignment, runner)
    markdown = handout_markdown(author, read_text(folder.path / "handout.md"))
    linked = linked_files(markdown, folder.path / "given") | linked_files(markdown, folder.path)
    secret = [assignment.given[name] for name in assignment.hidden_data]
    linked = {name: content for name, content in linked.items() if content not in secret}
    files = linked | files | pictures_in(markdown, folder.path)
    files["handout.md"] = markdown.encode()
    files["handout.html"] = handout_html(assignment.title, markdown).encode()
    files |= files_of(c._replace(expected=c.expected.replace("\r\n", "\n")) for c in public.cases)
    for name in sorted(set(targets_in(markdown, pictures=False)) - files.keys()):
        warn(f"handout.md links to {name}, which is missing or private, so is not in the zip")
    return files


def print_contents(assignment: Assignment, folder: Folder, files: Files) -> None:
    cases = files_of(case for case in assignment.cases if not case.hidden)
    hidden = sum(check.hidden for check in assignment.checks)
    got = [name for name in files if name not in cases]
    if cases:
        got.insert(0, counted(sum(not case.hidden for case in assignment.cases), "public case"))
    print(f"Students get: {some(got)}.")
    print(f"Held back: the solution, and {hidden} of {counted(len(assignment.checks), 'check')}.")
    if withheld := [test.id for test in assignment.graded_tests if test.withheld]:
        print(f"  Shown, but sharing a statement with a hidden test: {some(withheld)}")
    if assignment.hidden_data:
        print(f"  Data that only hidden checks open: {some(assignment.hidden_data)}")
    if unused := sorted(files_under(folder.path / "given").keys() - {*assignment.given, *files}):
        print(f"  Files in given/ that no check opens: {some(unused)}")
        print(f'  To include one, put it in assignment.toml: handed_out = ["{unused[0]}"]')
