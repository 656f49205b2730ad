"""Read all that a student gets of a lab: the handout, check.pyz and their report."""

import io
import json
import sys
import zipfile

from grader.authoring.folder import load
from grader.course.autograder import results
from grader.grading.feedback.terminal import as_text, report_lines
from grader.grading.model.result import from_dict
from grader.grading.saving import from_json

from support.helpers import ROOT, grade, new_from, wsgrade

HANDOUT_CASES = ROOT / "tests/cases/handout"


DOUBLE = 'def dbl(x):\n    """Twice x."""\n    return 2 * x\n'


def unpacked(content):
    """Return every name and byte of a zip, and of the zips in it, but for the kit's own code."""
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        names = [n for n in archive.namelist() if not n.startswith(("grader/", "packages/"))]
        files = {name: archive.read(name) for name in names}
    for name, inner in list(files.items()):
        if zipfile.is_zipfile(io.BytesIO(inner)):
            del files[name]
            files |= {f"{name}/{own}": data for own, data in unpacked(inner).items()}
    return files


def handout(lab):
    """Return the files that students get, and what the command said."""
    done = wsgrade("handout", "-a", lab, "--out", lab.with_suffix(".zip"))
    assert done.returncode == 0, done.stdout + done.stderr
    return unpacked(lab.with_suffix(".zip").read_bytes()), done.stdout


def text_of(files):
    """check.pyz keeps data as base64, which is read back here."""
    given = from_json(files["check.pyz/assignment.json"].decode()).given
    return repr([*files.items(), *given.items()])


def read_by_a_student(lab, files):
    """Return the report, and what Gradescope shows of results.json."""
    assignment = load(str(lab))
    result = from_dict(grade(files, assignment, search=True)).for_students(assignment.detail)
    data = results(result, assignment.visibility, 0)
    data["tests"] = [test for test in data["tests"] if test["visibility"] == "visible"]
    return json.dumps(data) + as_text(report_lines(result, sys.maxsize, checks=True))


def from_case(name, tmp_path):
    return tmp_path / "lab", new_from(tmp_path / "lab", HANDOUT_CASES / name)


def hidden_in(lab):
    return [test.code for test in load(str(lab)).graded_tests if test.hidden]


def rewrite(lab):
    done = wsgrade("verify", "-a", lab, "--rewrite")
    assert done.returncode in (0, 1), done.stderr
    return done.stdout
