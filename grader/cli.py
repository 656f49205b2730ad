"""The `wsgrade` command.

The worker that runs student code starts first, and loads on another core while this process does.
So each command imports what it needs only when it runs. That also lets most run with no install.
"""

from __future__ import annotations

import sys
from argparse import ArgumentParser, Namespace, RawDescriptionHelpFormatter
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

from grader.grading.command import add_report_options, run_command
from grader.grading.model.errors import GraderError
from grader.grading.packs import BUILT_IN, DEFAULT
from grader.grading.runner import Runner

VERSION = "0.1.0"
QUICK = "give the same scores, but do not search for the faulty line"
MORE_ON_NEW = """

With --from, it is made from a folder that has your solution and any of these:
tests (asserts, unittest, pytest or doctests), NAME.in and NAME.args files for
whole runs, data files, a requirements.txt, and a handout in Markdown. The
answers are recorded from your solution, and every second check is hidden.
Without --from, it is a copy of the assignment that -a names."""


def check(options: Namespace, runner: Runner) -> int:
    from grader.authoring.folder import load
    from grader.grading.feedback.terminal import show
    from grader.grading.grade import grade
    from grader.grading.submission import read_submission

    assignment = load(options.assignment, options.cases)
    submission = read_submission(options.path, assignment)
    result = grade(assignment, submission, runner, not options.quick)
    if options.by_default and not result.full_marks:
        from grader.grading.feedback.files import is_for_another, which_assignment

        if is_for_another(submission, assignment):
            print(which_assignment(assignment), file=sys.stderr if options.json else sys.stdout)
    return show(result, options.json, options.full)


def grade_class(options: Namespace, runner: Runner) -> int:
    from grader.authoring.folder import load
    from grader.authoring.handout.starter import starter_files
    from grader.authoring.verify import require_sound
    from grader.course.grade_class import Options, grade_class

    assignment = load(options.assignment)
    require_sound(options.assignment, assignment, runner)
    chosen = Options(
        download=options.path,
        out=options.out,
        roster=options.roster,
        column=options.column,
        adjust=options.adjust,
        jobs=options.jobs,
        replace=options.replace,
        search=not options.quick,
        by_default=options.by_default,
    )
    return grade_class(assignment, starter_files(assignment), chosen)


def new(options: Namespace, runner: Runner) -> int:
    from grader.authoring.new.command import new
    from grader.authoring.new.materials import read_materials

    named = (options.program, options.tests, options.given, options.starter)
    materials = None
    if options.materials:
        materials = read_materials(options.materials, *named)
        materials = materials._replace(
            student_tests=options.student_tests, own_functions=options.own_functions
        )
    elif any(named) or options.student_tests or options.own_functions:
        flags = "--program, --tests, --given, --starter, --student-tests and --own-functions"
        raise GraderError(f"{flags} go with --from")
    return new(options.assignment, options.dir, options.seed, runner, materials)


def generate(options: Namespace, runner: Runner) -> int:
    from grader.authoring.author import Order
    from grader.authoring.generate import generate

    order = Order(options.seed, options.count, options.words, options.size)
    return generate(options.assignment, options.out, order, runner)


def verify(options: Namespace, runner: Runner) -> int:
    from grader.authoring.coverage import report_coverage
    from grader.authoring.folder import Folder, load
    from grader.authoring.rewrite import rewrite
    from grader.authoring.showing_answers import print_reading
    from grader.authoring.strengthen.ledger import read_ledger
    from grader.authoring.verify import verify

    name = options.assignment
    if options.rewrite:
        rewrite(name, runner)
    if not verify(name, runner):
        return 1
    assignment = load(name)
    print_reading(assignment)
    report_coverage(assignment, name, read_ledger(Folder(name).path).harmless, runner, listing=True)
    return 0


def strengthen(options: Namespace, runner: Runner) -> int:
    from grader.authoring.folder import Folder, load
    from grader.authoring.strengthen.command import Options, require_own, strengthen
    from grader.authoring.verify import require_sound
    from grader.grading.submission import locate

    folder = Folder(options.assignment)
    assignment = load(options.assignment)
    submissions = None
    require_own(folder, assignment)
    require_sound(options.assignment, assignment, runner)
    if options.download:
        from grader.course.downloads import read_download

        handins = read_download(options.download, assignment, [folder.path]).handins
        submissions = [locate(handin.entries, assignment) for handin in handins]
    chosen = Options(options.seed, options.accept, options.dry_run)
    return strengthen(folder, assignment, submissions, chosen, runner)


def handout(options: Namespace, runner: Runner) -> int:
    from grader.authoring.folder import Folder, load
    from grader.authoring.handout.build import handout_zip, print_contents
    from grader.authoring.publish import publish

    files = publish(options.assignment, options.out, handout_zip, runner)
    if files is None:
        return 1
    print_contents(load(options.assignment), Folder(options.assignment), files)
    return 0


def gradescope(options: Namespace, runner: Runner) -> int:
    from grader.authoring.publish import gradescope_files, publish

    return 0 if publish(options.assignment, options.out, gradescope_files, runner) else 1


def positive(text: str) -> int:
    if int(text) < 1:
        raise ValueError(text)
    return int(text)


def option(parser: ArgumentParser, name: str, takes: str, about: str, **more: Any) -> None:
    """`takes` names its value, which is a path unless `more` says otherwise. A flag has none."""
    kind: Any = {"metavar": takes, "type": Path} if takes else {"action": "store_true"}
    parser.add_argument(name, help=about, **kind | more)


def check_options(sub: ArgumentParser) -> None:
    sub.add_argument("path", type=Path, help="a file, a folder or a zip")
    option(sub, "--cases", "DIR", "use the .in and .out pairs in DIR")
    option(sub, "--quick", "", QUICK)
    add_report_options(sub)


def class_options(sub: ArgumentParser) -> None:
    option(sub, "--out", "DIR", "where to write", required=True)
    sub.add_argument("path", type=Path, help="a folder of submissions, or a course site's download")
    option(sub, "--roster", "CSV", "Canvas's gradebook export, or Moodle's grading worksheet")
    option(sub, "--adjust", "CSV", "late days, manual points and overrides; made if not there")
    option(sub, "--replace", "", "let an earlier run's students, decisions and files be dropped")
    option(sub, "--quick", "", QUICK)
    option(sub, "--column", "TITLE", "the gradebook column to fill", type=str)
    option(sub, "--jobs", "N", "how many to grade at once", type=positive)


def new_options(sub: ArgumentParser) -> None:
    sub.add_argument("dir", type=Path, help="the folder to make")
    materials = "your solution, with any tests, .in and .args files, data and handout"
    option(sub, "--from", "FOLDER", materials, dest="materials")
    option(sub, "--program", "FILE", "which file there is the program")
    several: dict[str, Any] = {"action": "append", "default": []}
    option(sub, "--tests", "FILE", "a file there that has tests; may be repeated", **several)
    option(sub, "--given", "FILE", "a module or data that students get; may be repeated", **several)
    option(sub, "--starter", "PATH", "your own file or folder for students to start from")
    option(sub, "--student-tests", "", "have students hand in tests too, and grade those")
    option(sub, "--own-functions", "", "let students design their functions, and test those")
    option(sub, "--seed", "N", "default: a random one", type=int)


def generate_options(sub: ArgumentParser) -> None:
    option(sub, "--out", "DIR", "where to write", required=True)
    option(sub, "--seed", "N", "default: a random one", type=int)
    option(sub, "--count", "N", "default: one of each kind", type=positive)
    option(sub, "--words", "FILE", "one a line, or with commas")
    option(sub, "--size", "WxH", "width and height, such as 10x10", type=str)


def verify_options(sub: ArgumentParser) -> None:
    option(sub, "--rewrite", "", "first record the answers anew from the solution")


def strengthen_options(sub: ArgumentParser) -> None:
    option(sub, "--class", "PATH", "also look for mistakes in a class's download", dest="download")
    option(sub, "--seed", "N", "the same gives the same checks (default: 0)", type=int, default=0)
    option(sub, "--accept", "N,N", "say yes to these questions, or to all, or to none", type=str)
    option(sub, "--dry-run", "", "report, but change nothing")


def zip_options(sub: ArgumentParser) -> None:
    option(sub, "--out", "ZIP", "where to write", required=True)


class Command(NamedTuple):
    run: Callable[[Namespace, Runner], int]
    add_options: Callable[[ArgumentParser], None]
    about: str
    example: str
    more: str = ""


COMMANDS = {
    "check": Command(check, check_options, "grade one submission", "ana/lab3.py -a lab3"),
    "class": Command(
        grade_class,
        class_options,
        "grade a whole class",
        "submissions.zip -a lab3 --out report --adjust adjust.csv",
    ),
    "new": Command(
        new,
        new_options,
        "make an editable assignment, from yours or from one of ours",
        "lab3 --from my-lab3",
        MORE_ON_NEW,
    ),
    "generate": Command(
        generate,
        generate_options,
        "write new cases and their answers",
        "-a project2 --out extra --count 5",
    ),
    "verify": Command(verify, verify_options, "prove an assignment sound", "-a lab3"),
    "strengthen": Command(
        strengthen,
        strengthen_options,
        "add the hidden checks that you did not think of",
        "-a lab3 --class submissions.zip --dry-run",
    ),
    "handout": Command(
        handout, zip_options, "build the zip that students download", "-a lab3 --out handout.zip"
    ),
    "gradescope": Command(
        gradescope,
        zip_options,
        "build the zip to upload to Gradescope",
        "-a lab3 --out autograder.zip",
    ),
}


def make_parser() -> ArgumentParser:
    parser = ArgumentParser(prog="wsgrade", description="Set and grade small Python assignments.")
    parser.add_argument("--version", action="version", version=f"wsgrade {VERSION}")
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    choices = f"an assignment folder, or one of {', '.join(BUILT_IN)} (default: {DEFAULT})"
    for name, command in COMMANDS.items():
        sub = commands.add_parser(
            name,
            help=command.about,
            description=command.about + command.more,
            epilog=f"example:\n  wsgrade {name} {command.example}",
            formatter_class=RawDescriptionHelpFormatter,
        )
        sub.set_defaults(run=command.run)
        sub.add_argument("-a", "--assignment", metavar="A", help=choices)
        command.add_options(sub)
    return parser


def main(argv: list[str] | None = None) -> int:
    """Run one command, and return its exit status. With no `argv`, take the process's own."""

    def command() -> int:
        with Runner() as runner:
            options = make_parser().parse_args(argv)
            options.by_default = options.assignment is None
            if options.by_default and options.run is not new:
                options.assignment = DEFAULT
            return int(options.run(options, runner))

    if sys.version_info < (3, 11):
        print("wsgrade: needs Python 3.11 or newer", file=sys.stderr)
        return 2
    return run_command("wsgrade", command)
