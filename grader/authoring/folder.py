"""Load an assignment from its folder: the settings, the solution, and the .in and .out pairs."""

from collections.abc import Container
from pathlib import Path

from grader.authoring.author import kit_root
from grader.authoring.files import files_under, natural, read_code, warn
from grader.authoring.pairs import Pair, numbered_pairs, pairs_in, vetted
from grader.authoring.secrecy.observed import Observed, as_observed, digest_for, read_observed
from grader.authoring.settings import read_bugs, read_settings
from grader.authoring.tables import INTEGER, read_toml
from grader.authoring.tests.reading import read_suites, with_tests_as_written
from grader.authoring.together import finish_writing
from grader.grading.model.assignment import Assignment
from grader.grading.model.errors import GraderError
from grader.grading.packs import BUILT_IN, pack_for
from grader.grading.runner import Runner
from grader.grading.score.outputs import expected_of, outputs_of, with_answers, with_listed_prompts
from grader.grading.source.companions import imported_files
from grader.upgrades.formats import has_old_digest, lacks_recordings

OURS = "built-in:"
TEMPLATES = Path(__file__).with_name("templates")


def path_of(name: str) -> Path:
    ours = kit_root() / "assignments" / name.removeprefix(OURS)
    if name in BUILT_IN and Path(name, "assignment.toml").is_file() and not ours.samefile(name):
        raise GraderError(
            f"{name} is both a folder here and a built-in assignment: say -a ./{name} for "
            f"yours, or -a {OURS}{name}"
        )
    return ours if name.removeprefix(OURS) in BUILT_IN else Path(name)


class Folder:
    """Where an assignment's files are. A built-in one also uses the kit's own."""

    def __init__(self, name: str) -> None:
        self.path = path_of(name)
        if self.path.name == "assignment.toml":
            self.path = self.path.parent
        self.settings = self.path / "assignment.toml"
        finish_writing(self.path)
        if not self.settings.is_file():
            ours = ", ".join(BUILT_IN)
            raise GraderError(f"{name} is not a folder with an assignment.toml, nor one of {ours}")
        self.built_in = self.path.resolve() in [kit_root() / "assignments" / n for n in BUILT_IN]
        self.solution = self.path / "solution"
        if self.built_in and not self.solution.is_dir():
            self.solution = kit_root()

    @property
    def seed(self) -> int:
        return int(read_toml(self.settings).get("seed", INTEGER, 0))

    def checks(self) -> dict[str, str]:
        """Return the instructor's tests, with their helpers and pytest's settings."""
        home = self.path / "checks"
        paths = sorted((home / name for name in files_under(home)), key=natural)
        return {path.relative_to(home).as_posix(): read_code(path) for path in paths}

    def pairs(self) -> list[Pair]:
        own = pairs_in(self.path / "public") + pairs_in(self.path / "hidden", hidden=True)
        if not self.built_in:
            return own
        prefix = BUILT_IN[self.path.resolve().name]
        shared = pairs_in(kit_root() / "tests_in")
        return [pair for pair in shared if pair.input.name.startswith(prefix)] + own


def read_solution(folder: Path, names: list[str], given: Container[str] = ()) -> dict[str, str]:
    """Return these files, and any beside them that they import and that are not `given`."""
    texts: dict[str, str] = {}
    waiting = list(names)
    for name in waiting:
        if name not in texts and name not in given:
            texts[name] = read_code(folder / name) if name.endswith(".py") else ""
            imported = sorted(imported_files([texts[name].encode()]))
            waiting += [other for other in imported if (folder / other).is_file()]
    return texts


def load_unchecked(folder: Folder) -> Assignment:
    """Return the assignment without its cases, and with only the names of its tests."""
    assignment, bugs = read_settings(read_toml(folder.settings)), []
    if assignment.tests.bug_points:
        bugs = read_bugs(folder.path / "bugs.toml", assignment.functions)
    given = files_under(folder.path / "given") if assignment.checking.recorded else {}
    for name in sorted(set(assignment.handed_out) - given.keys()):
        raise GraderError(f"{folder.settings}: handed_out has {name}, which is not in given/")
    modules = read_solution(folder.solution, assignment.code_files, given)
    solution, starter = modules.pop(assignment.program), files_under(folder.path / "starter")
    return assignment._replace(
        solution=solution, modules=modules, bugs=bugs, given=given, starter=starter
    )


def load_settings(folder: Folder) -> Assignment:
    """Return the assignment without its cases."""
    assignment = load_unchecked(folder)
    if not assignment.checking.recorded:
        return assignment
    suites = read_suites(assignment, folder.checks())
    files = {test.file for function in assignment.functions for test in function.tests}
    recorded = assignment.checking.recorded
    same = recorded == suites.digest or has_old_digest(recorded, suites.texts)
    if not same or files - suites.assignment.suites.keys():
        advice = f"run `wsgrade verify --rewrite -a {folder.path}`"
        raise GraderError(f"the tests have changed since they were listed: {advice}")
    return with_tests_as_written(suites.assignment)


def read_assignment(folder: Folder, cases: Path | None = None) -> tuple[Assignment, list[Path]]:
    """Return what the folder holds, and where its inputs are. Nothing is run."""
    assignment = load_settings(folder)
    pairs = pairs_in(cases, strays=warn) + numbered_pairs(cases) if cases else folder.pairs()
    found = [pair.read(assignment) for pair in pairs]
    if cases:  # `verify` vouches for a folder's own.
        found = list(vetted(found, pack_for(assignment)))
    if not found and (cases or assignment.points["output"]):
        where = cases or folder.path / "public"
        raise GraderError(f"there are no .in and .out pairs for this assignment in {where}")
    return assignment._replace(cases=found), [pair.input for pair in pairs]


def load_whole(folder: Folder, cases: Path | None = None) -> Assignment:
    """Return the assignment with all its files, before anything is held back."""
    assignment, inputs = read_assignment(folder, cases)
    if assignment.puzzle:
        return with_listed_prompts(assignment)
    # A puzzle needs none of these, and loading them would slow each check of one.
    from grader.authoring.handout.starter import starter_files

    if lacks_recordings(folder.path, assignment):
        from grader.upgrades.recording import upgraded

        assignment = upgraded(assignment, folder.path, inputs, own_cases=not cases)
    if assignment.checking.recorded and not assignment.starter:
        return assignment._replace(starter=starter_files(assignment))
    return assignment


def observed_now(folder: Folder, assignment: Assignment) -> Observed:
    """What is stored no longer holds once the folder has been edited."""
    observed = read_observed(folder.path)
    if observed.digest == digest_for(assignment):
        return observed
    from grader.authoring.secrecy.observing import observe

    with Runner() as runner:
        return observe(assignment, runner)


def require_named_answers(assignment: Assignment, folder: Folder) -> None:
    outputs = [own for c in assignment.cases for own in outputs_of(c, expected_of(c)).values()]
    for named in assignment.output.answers:
        if not any(named in output.text for output in outputs):
            problem = f"output.answers has {named!r}, which no output has"
            raise GraderError(f"{folder.settings}: {problem}")


def load(name: str, cases: Path | None = None) -> Assignment:
    """Return a built-in assignment or the one in a folder, with other cases if some are given.

    For a folder as `new` or `verify --rewrite` left it, this only reads. One that is older, or has
    been edited since, is first brought up to date in memory, by `upgraded` or `observe`.
    """
    folder = Folder(name)
    assignment = load_whole(folder, cases)
    if assignment.puzzle and not (assignment.suites or assignment.given):
        return assignment
    assignment = with_answers(as_observed(assignment, observed_now(folder, assignment)))
    require_named_answers(assignment, folder)
    return assignment
