"""Unfinished work with several mistakes, from cases/feedback and submissions/drafts."""

from grader.authoring.handout.public import public_part

from support.helpers import ROOT, built_in, files_under, grade, new_from

FEEDBACK_CASES, DRAFTS = ROOT / "tests/cases/feedback", ROOT / "tests/submissions/drafts"


def graded_draft(case, assignment="wordsearch"):
    return grade(files_under(FEEDBACK_CASES / case / "student"), assignment, search=True)


def in_its_own_lab(case, tmp_path, *options):
    new_from(tmp_path / "a", FEEDBACK_CASES / case / "solution", *options)
    return graded_draft(case, tmp_path / "a")


def draft(name, assignment="wordsearch", search=True):
    return grade({"wordsearch.py": (DRAFTS / f"{name}.py").read_text()}, assignment, search)


def in_check_pyz():
    return public_part(built_in("wordsearch"))
