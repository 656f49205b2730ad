"""Keep those of an instructor's other files that have a use, and say what became of each."""

from collections.abc import Collection, Sequence
from posixpath import basename

from grader.authoring.handout.links import targets_in
from grader.authoring.new.materials import Materials
from grader.authoring.secrecy.observed import as_observed
from grader.authoring.secrecy.observing import observe
from grader.authoring.summary import some
from grader.grading.model.assignment import Assignment
from grader.grading.runner import Runner
from grader.grading.source.files import read_text
from grader.grading.source.program import supplied_names


def others_in(materials: Materials) -> list[str]:
    """Return the files that are no part of a case or of the handout."""
    known = {path.name for path in materials.outputs.values()}
    if materials.handout:
        text = read_text(materials.handout)
        links = [*targets_in(text, pictures=True), *targets_in(text, pictures=False)]
        known |= {materials.handout.name, *map(basename, links)}
    others = (name for name in materials.given if basename(name) not in known)
    return [name for name in others if not name.lower().endswith((".in", ".args"))]


def with_data(assignment: Assignment, materials: Materials, runner: Runner) -> Assignment:
    """What comes in a folder, as a starter's data does, is hidden if only hidden checks open it."""
    if not assignment.given:
        return assignment
    observed = observe(assignment._replace(handed_out=materials.handed_out), runner)
    kept = {*observed.shown_files, *observed.hidden_files}
    unopened = [name for name in materials.supplied if name in assignment.given.keys() - kept]
    observed = observed._replace(
        shown_files=[*observed.shown_files, *unopened], withheld=(), cases={}
    )
    handed_out = [name for name in materials.handed_out + unopened if name in assignment.given]
    return as_observed(assignment, observed)._replace(handed_out=handed_out)


def print_files(assignment: Assignment, materials: Materials, written: Collection[str]) -> None:
    given = assignment.data(hidden=False)
    modules = [name for name in given if name.endswith(".py")]
    # A file may be there under several paths, and is left out only if none is of use.
    kept = {(basename(name), materials.given[name]) for name in [*assignment.given, *written]}
    left_out = [n for n in others_in(materials) if (basename(n), materials.given[n]) not in kept]
    left_out = [name for name in left_out if not any(o.endswith(f"/{name}") for o in left_out)]
    groups: dict[str, Sequence[str]] = {
        "The handout's text": [materials.handout.name] if materials.handout else [],
        "Supplied to students": modules,
        "Data, in the folder of every check": [name for name in given if name not in modules],
        "Data for hidden checks alone": assignment.hidden_data,
        "Left out, as the solution writes it": sorted(written),
        "In your starter already, so worth no points": sorted(supplied_names(assignment)),
        "Packages": assignment.packages,
        "Not used": materials.unused,
        "Left out, as no check opens them": left_out,
    }
    for heading, names in groups.items():
        if names:
            print(f"{heading}: {some(names)}")
    if left_out or materials.unused:
        print("To give students one of those, name it with --given.")
    if not materials.handout and any(name.lower().endswith(".md") for name in left_out):
        print("To make a page the handout's text, call it handout.md.")
    if len(materials.solution) > 1:
        print(f"Students hand in {some(materials.solution)}. To supply one instead, use --given.")
