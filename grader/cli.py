"""The `wsgrade` command. Each subcommand imports only what it needs, to start quickly."""

from __future__ import annotations

import gc
import sys
from argparse import ArgumentParser, Namespace

from grader.command import add_report_options, run_command
from grader.model.errors import GraderError
from grader.run.runner import Runner


def check(options: Namespace, runner: Runner) -> int:
    from grader.authoring.folder import load
    from grader.grade import grade
    from grader.report.terminal import show
    from grader.source.submission import read_submission

    assignment = load(options.assignment, options.cases)
    result = grade(assignment, read_submission(options.path, assignment), runner, not options.quick)
    return show(result, options.json, options.full)


def grade_class(options: Namespace, runner: Runner) -> int:
    from grader.authoring.folder import load
    from grader.authoring.starter import starter_files
    from grader.authoring.verify import require_sound
    from grader.course.grade_class import Extras, grade_class

    assignment = load(options.assignment)
    require_sound(options.assignment, assignment, runner)
    extras = Extras(options.adjust, options.replace, not options.quick, starter_files(assignment))
    return grade_class(
        assignment, options.path, options.out, options.jobs, options.roster, options.column, extras
    )


def new(options: Namespace, runner: Runner) -> int:
    from grader.authoring.materials import read_materials
    from grader.authoring.new import new

    if (options.program or options.tests) and not options.materials:
        raise GraderError("--program and --tests name files in the folder given by --from")
    materials = options.materials and read_materials(
        options.materials, options.program, options.tests
    )
    return new(options.assignment, options.dir, options.seed, runner, materials)


def generate(options: Namespace, runner: Runner) -> int:
    from grader.authoring.generate import generate
    from grader.packs.author import Order

    order = Order(options.seed, options.count, options.words, options.size)
    return generate(options.assignment, options.out, order, runner)


def verify(options: Namespace, runner: Runner) -> int:
    from grader.authoring.rewrite import rewrite
    from grader.authoring.verify import note_survivors, verify

    if options.rewrite:
        rewrite(options.assignment, runner)
    if not verify(options.assignment, runner):
        return 1
    note_survivors(options.assignment, runner)
    return 0


def handout(options: Namespace, runner: Runner) -> int:
    from grader.authoring.handout import handout_zip
    from grader.authoring.publish import publish

    return publish(options.assignment, options.out, handout_zip, runner)


def gradescope(options: Namespace, runner: Runner) -> int:
    from grader.authoring.publish import gradescope_files, publish

    return publish(options.assignment, options.out, gradescope_files, runner)


def positive(text: str) -> int:
    if int(text) < 1:
        raise ValueError(text)
    return int(text)


def make_parser() -> ArgumentParser:
    from argparse import ArgumentParser, HelpFormatter
    from functools import partial
    from pathlib import Path

    from grader.packs import BUILT_IN, DEFAULT

    # Asking the terminal for its width would import shutil, on every run.
    plain = partial(HelpFormatter, width=80)
    about = "Set and grade small Python assignments."
    parser = ArgumentParser(prog="wsgrade", description=about, formatter_class=plain)
    commands = parser.add_subparsers(required=True, metavar="COMMAND")

    def command(name: str, run: object, about: str, out: str = "") -> ArgumentParser:
        sub = commands.add_parser(name, help=about, description=about, formatter_class=plain)
        sub.set_defaults(run=run)
        choices = f"an assignment folder, or one of {', '.join(BUILT_IN)} (default: {DEFAULT})"
        sub.add_argument("-a", "--assignment", default=DEFAULT, metavar="A", help=choices)
        if out:
            sub.add_argument("--out", type=Path, required=True, metavar=out, help="where to write")
        return sub

    quick = "give the same scores, but do not search for the faulty line"
    sub = command("check", check, "grade one submission")
    sub.add_argument("path", type=Path, help="a file, a folder or a zip")
    sub.add_argument("--cases", type=Path, metavar="DIR", help="use the .in and .out pairs in DIR")
    sub.add_argument("--quick", action="store_true", help=quick)
    add_report_options(sub)

    sub = command("class", grade_class, "grade a whole class", "DIR")
    sub.add_argument("path", type=Path, help="a folder of submissions, or a course site's download")
    sub.add_argument(
        "--roster",
        type=Path,
        metavar="CSV",
        help="Canvas's gradebook export, or Moodle's grading worksheet",
    )
    sub.add_argument(
        "--adjust",
        type=Path,
        metavar="CSV",
        help="late days, manual points and overrides; made if it is not there",
    )
    sub.add_argument(
        "--replace", action="store_true", help="let an earlier run's students and files be dropped"
    )
    sub.add_argument("--quick", action="store_true", help=quick)
    sub.add_argument("--column", metavar="TITLE", help="the gradebook column to fill")
    sub.add_argument("--jobs", type=positive, metavar="N", help="how many to grade at once")

    sub = command("new", new, "make an editable assignment, from yours or from one of ours")
    sub.set_defaults(assignment=None)
    sub.add_argument(
        "--from",
        dest="materials",
        type=Path,
        metavar="FOLDER",
        help="your solution, with any asserts, .in files and handout",
    )
    sub.add_argument("--program", type=Path, metavar="FILE", help="which file there is the program")
    sub.add_argument("--tests", type=Path, metavar="FILE", help="which file there has the asserts")
    sub.add_argument("dir", type=Path, help="the folder to make")
    sub.add_argument("--seed", type=int, metavar="N", help="default: a random one")

    sub = command("generate", generate, "write new cases and their answers", "DIR")
    sub.add_argument("--seed", type=int, metavar="N", help="default: a random one")
    sub.add_argument("--count", type=positive, metavar="N", help="default: one of each kind")
    sub.add_argument("--words", type=Path, metavar="FILE", help="one a line, or with commas")
    sub.add_argument("--size", metavar="WxH", help="width and height, such as 10x10")

    sub = command("verify", verify, "prove an assignment sound")
    sub.add_argument(
        "--rewrite", action="store_true", help="first record the answers anew from the solution"
    )

    command("handout", handout, "build the zip that students download", "ZIP")
    command("gradescope", gradescope, "build the zip to upload to Gradescope", "ZIP")
    return parser


def main() -> int:
    gc.set_threshold(100_000)  # Loading makes many objects and no garbage.

    def command() -> int:
        # The runner's worker starts up on another core while this process loads the grader.
        with Runner() as runner:
            options = make_parser().parse_args()
            return int(options.run(options, runner))

    if sys.version_info < (3, 11):
        print("wsgrade: needs Python 3.11 or newer", file=sys.stderr)
        return 2
    status = run_command("wsgrade", command)
    gc.freeze()  # The process is ending: searching it for garbage first would only take time.
    return status
