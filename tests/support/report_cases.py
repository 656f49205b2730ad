"""The submissions in cases/reports, each with a mistake that is easy to misreport."""

from support.helpers import ROOT, files_in, grade, new_from

REPORT_CASES = ROOT / "tests/cases/reports"


COINS = files_in("examples/change/solution")


def report_on(name, tmp_path, search=False):
    lab = "wordsearch"
    if (REPORT_CASES / name / "solution").exists():
        lab = tmp_path / name
        new_from(lab, REPORT_CASES / name / "solution")
    return grade(files_in(REPORT_CASES / name / "student"), lab, search)
