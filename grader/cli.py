"""The `wsgrade` command.

The worker that runs student code starts first, and loads on another core while this process does.
So each command imports what it needs only when it runs. That also lets most run with no install.
"""

from __future__ import annotations

import gc
import sys
from argparse import ArgumentParser, Namespace, RawDescriptionHelpFormatter
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Any

from grader.grading.command import add_report_options, run_command
from grader.grading.model.errors import GraderError
from grader.grading.runner import Runner

VERSION = "0.1.0"
EXAMPLES = {
    "check": "ana/lab3.py -a lab3",
    "class": "submissions.zip -a lab3 --out report --adjust adjust.csv",
    "new": "lab3 --from my-lab3",
    "generate": "-a project2 --out extra --count 5",
    "verify": "-a lab3",
    "strengthen": "-a lab3 --class submissions.zip --dry-run",
    "handout": "-a lab3 --out handout.zip",
    "gradescope": "-a lab3 --out autograder.zip",
}
QUICK = "give the same scores, but do not search for the faulty line"
MORE = {
    "new": """

With --from, it is made from a folder that has your solution and any of these:
tests (asserts, unittest, pytest or doctests), NAME.in and NAME.args files for
whole runs, data files, a requirements.txt, and a handout in Markdown. The
answers are recorded from your solution, and every second check is hidden.
Without --from, it is a copy of the assignment that -a names."""
}


def check(options: Namespace, runner: Runner) -> int:
    from grader.authoring.folder import load
    from grader.grading.feedback.terminal import show
    from grader.grading.grade import grade
    from grader.grading.submission import read_submission

    assignment = load(options.assignment, options.cases)
    submission = read_submission(options.path, assignment)
    result = grade(assignment, submission, runner, not options.quick)
    if options.by_default and not result.full_marks:
        from grader.grading.feedback.wrong_assignment import is_for_another, which_assignment

        if is_for_another(submission, assignment):
            print(which_assignment(assignment), file=sys.stderr if options.json else sys.stdout)
    return show(result, options.json, options.full)


def grade_class(options: Namespace, runner: Runner) -> int:
    from grader.authoring.folder import load
    from grader.authoring.handout.starter import starter_files
    from grader.authoring.verify import require_sound
    from grader.course.grade_class import Extras, grade_class

    assignment = load(options.assignment)
    require_sound(options.assignment, assignment, runner)
    extras = Extras(
        options.adjust,
        options.replace,
        not options.quick,
        starter_files(assignment),
        options.by_default,
    )
    return grade_class(
        assignment, options.path, options.out, options.jobs, options.roster, options.column, extras
    )


def new(options: Namespace, runner: Runner) -> int:
    from grader.authoring.new.command import new
    from grader.authoring.new.materials import read_materials

    folder = options.materials
    named = (options.program, options.tests, options.given, options.starter)
    if (any(named) or options.student_tests) and not folder:
        raise GraderError(
            "--program, --tests, --given, --starter and --student-tests go with --from"
        )
    materials = folder and read_materials(folder, *named)._replace(
        student_tests=options.student_tests
    )
    return new(options.assignment, options.dir, options.seed, runner, materials)


def generate(options: Namespace, runner: Runner) -> int:
    from grader.authoring.author import Order
    from grader.authoring.generate import generate

    order = Order(options.seed, options.count, options.words, options.size)
    return generate(options.assignment, options.out, order, runner)


def verify(options: Namespace, runner: Runner) -> int:
    from grader.authoring.folder import Folder, load
    from grader.authoring.holes import report_holes
    from grader.authoring.rewrite import rewrite
    from grader.authoring.strengthen.ledger import read_ledger
    from grader.authoring.verify import verify

    name = options.assignment
    if options.rewrite:
        rewrite(name, runner)
    if not verify(name, runner):
        return 1
    report_holes(load(name), name, read_ledger(Folder(name).path).harmless, runner, listing=True)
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
    return strengthen(
        folder,
        assignment,
        submissions,
        Options(options.seed, options.accept, options.dry_run),
        runner,
    )


def handout(options: Namespace, runner: Runner) -> int:
    from grader.authoring.handout.build import handout_zip
    from grader.authoring.publish import publish

    return publish(options.assignment, options.out, handout_zip, runner)


def gradescope(options: Namespace, runner: Runner) -> int:
    from grader.authoring.publish import gradescope_files, publish

    return publish(options.assignment, options.out, gradescope_files, runner)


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
    option(
        sub, "--given", "FILE", "a module that you supply to students; may be repeated", **several
    )
    option(sub, "--starter", "PATH", "your own file or folder for students to start from")
    option(sub, "--student-tests", "", "have students hand in tests too, and grade those")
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
    option(
        sub, "--seed", "N", "the same one gives the same checks (default: 0)", type=int, default=0
    )
    option(sub, "--accept", "N,N", "say yes to these questions, or to all, or to none", type=str)
    option(sub, "--dry-run", "", "report, but change nothing")


def zip_options(sub: ArgumentParser) -> None:
    option(sub, "--out", "ZIP", "where to write", required=True)


COMMANDS = {
    "check": (check, check_options, "grade one submission"),
    "class": (grade_class, class_options, "grade a whole class"),
    "new": (new, new_options, "make an editable assignment, from yours or from one of ours"),
    "generate": (generate, generate_options, "write new cases and their answers"),
    "verify": (verify, verify_options, "prove an assignment sound"),
    "strengthen": (
        strengthen,
        strengthen_options,
        "add the hidden checks that you did not think of",
    ),
    "handout": (handout, zip_options, "build the zip that students download"),
    "gradescope": (gradescope, zip_options, "build the zip to upload to Gradescope"),
}


def make_parser(argv: Sequence[str] = ()) -> ArgumentParser:
    """If `argv` starts with a command, no time is spent on the others."""
    from grader.grading.packs import BUILT_IN, DEFAULT

    # Asking the terminal for its width would import shutil, on every run.
    plain = partial(RawDescriptionHelpFormatter, width=80)
    about = "Set and grade small Python assignments."
    parser = ArgumentParser(prog="wsgrade", description=about, formatter_class=plain)
    parser.add_argument("--version", action="version", version=f"wsgrade {VERSION}")
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    choices = f"an assignment folder, or one of {', '.join(BUILT_IN)} (default: {DEFAULT})"
    named = [name for name in argv[:1] if name in COMMANDS]
    for name in named or COMMANDS:
        run, add_options, about = COMMANDS[name]
        sub = commands.add_parser(
            name,
            help=about,
            description=about + MORE.get(name, ""),
            epilog=f"example:\n  wsgrade {name} {EXAMPLES[name]}",
            formatter_class=plain,
        )
        sub.set_defaults(run=run)
        sub.add_argument("-a", "--assignment", metavar="A", help=choices)
        add_options(sub)
    return parser


def default_assignment() -> str:
    from grader.grading.packs import DEFAULT

    return DEFAULT


def main(argv: list[str] | None = None) -> int:
    """With no `argv`, this is the whole of the process, and takes its arguments."""

    def command() -> int:
        with Runner() as runner:
            arguments = sys.argv[1:] if argv is None else argv
            options = make_parser(arguments).parse_args(arguments)
            options.by_default = options.assignment is None
            if options.by_default and options.run is not new:
                options.assignment = default_assignment()
            return int(options.run(options, runner))

    if sys.version_info < (3, 11):
        print("wsgrade: needs Python 3.11 or newer", file=sys.stderr)
        return 2
    if argv is None:
        gc.set_threshold(100_000)  # Loading makes many objects and no garbage.
    status = run_command("wsgrade", command)
    if argv is None:
        gc.freeze()  # The process is ending: searching it for garbage first would only take time.
    return status
