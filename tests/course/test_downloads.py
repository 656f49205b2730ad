import zipfile

import pytest

from grader.course.downloads import read_download
from grader.grading.submission import locate

from support.helpers import built_in, grade_class, refusal, write, wsgrade, zip_of
from support.mistakes import SOLUTIONS, THOROUGH

RIGHT, WRONG = SOLUTIONS["find"], SOLUTIONS["find"].replace("input()", 'input("? ")')


OWN_ZIP = zip_of({"p2/wordsearch.py": RIGHT, "p2/wstests.py": THOROUGH})


UUID = "0f8fad5b-d9cb-469f-a165-70867728950e"


METADATA = """---
submission_11:
  :submitters:
  - :name: Zoë Ex
    :sid: '00123'
    :email: zoe@example.edu
  - :name: "Partner: Ex"
    :sid: 456
  :created_at: 2026-01-01 10:00:00.000000000 Z
  :score: 0.0
...
submission_12:
  :submitters:
  - :name: No Files
    :sid:
    :email: none@example.edu
"""


# The files, and then the student, ID, lateness and score of each row.
SHAPES = {
    "canvas": (
        {
            "exampleana_101_901_wordsearch.py": RIGHT,
            "exampleana_101_902_wstests.py": THOROUGH,
            "exampleana_LATE_102_903_wordsearch-2.py": WRONG,
            "müllerex_103_904_wordsearch.py": WRONG,
            f"müllerex_103_1905_wordsearch-{UUID}.py": RIGHT,
            "team_1_104_906_my_project_2.zip": OWN_ZIP,
            "wordonly_105_907_essay.docx": "PK",
            "typedin_106_text.html": "<p>print()</p>",
            "LATE_anon_a1B2c_908_wordsearch.py": RIGHT,
            "stray.txt": "?",
        },
        "anon a1B2c yes 85|exampleana 101  100|exampleana 102 yes 75|müllerex 103  85"
        "|stray stray  0|team_1 104  100|typedin 106  0|wordonly 105  0",
    ),
    "moodle": (
        {
            "Jose\u0301 Ex_71_assignsubmission_file_/wordsearch.py": RIGHT,
            "Jose\u0301 Ex_71_assignsubmission_file_/wstests.py": THOROUGH,
            "Jose\u0301 Ex_72_assignsubmission_file/p2.zip": OWN_ZIP,
            "Flat Ex_73_assignsubmission_file_wordsearch.py": WRONG,
            "Participant_74_assignsubmission_onlinetext_/onlinetext.html": "hi",
        },
        "Flat Ex 73  75|José Ex 71  100|José Ex 72  100|Participant 74  0",
    ),
    "gradescope": (
        {
            "submission_metadata.yml": METADATA,
            "submission_11/wordsearch.py": RIGHT,
            "submission_13/wordsearch.py": WRONG,
        },
        "No Files none@example.edu  0|Partner: Ex 456  85|submission_13 submission_13  75"
        "|Zoë Ex 00123  85",
    ),
    "plain": (
        {
            "ana/p2/wordsearch.py": RIGHT,
            "ana/p2/wstests.py": THOROUGH,
            "ben.zip": OWN_ZIP,
            "cy_wordsearch.py": RIGHT,
            "cy_wstests.py": THOROUGH,
            "di.py": WRONG,
            "empty/.DS_Store": "",
            "__MACOSX/._di.py": "",
        },
        "ana ana  100|ben ben  100|cy cy  100|di di  75|empty empty  0",
    ),
    "sections": (
        {
            "Section 1/ana/wordsearch.py": RIGHT,
            "Section 1/ben/wordsearch.py": WRONG,
            "Section 3/ana/wordsearch.py": WRONG,
        },
        "ana Section 1/ana  85|ana Section 3/ana  75|ben ben  75",
    ),
    "canvas sections": (
        {
            "morning/team_101_1001_5001_wordsearch.py": RIGHT,
            "evening.zip": zip_of(
                {
                    "ben_1002_5002_wordsearch.py": WRONG,
                    "ben_LATE_1002_5009_wordsearch (1).py": RIGHT,
                    "cy_1003_5003_wordsearch.py": WRONG,
                    "cy_1003_5004_wordsearch_v2.py": RIGHT,
                    "di_1004_5005_2026_wordsearch.py": RIGHT,
                }
            ),
        },
        "ben 1002 yes 85|cy 1003  85|di 1004  85|team_101 1001  85",
    ),
    "one student": ({"ana/wordsearch.py": RIGHT}, "ana ana  85"),
}


def described(handin, assignment):
    files = locate(handin.entries, assignment).files
    return handin.student, handin.id, handin.late, handin.notes, files


@pytest.mark.parametrize(("zipped", "wrapper"), [(True, ""), (False, "a/b 2/"), (True, "a/b 2/")])
@pytest.mark.parametrize("shape", SHAPES)
def test_a_zip_or_a_wrapper_folder_changes_nothing(tmp_path, shape, zipped, wrapper):
    assignment, files = built_in("wordsearch"), SHAPES[shape][0]
    wrapped = {wrapper + name: content for name, content in files.items()}
    other = write(tmp_path / "other", {"d.zip": zip_of(wrapped)} if zipped else {})
    paths = write(tmp_path / "d", files), other / "d.zip" if zipped else write(other / "d", wrapped)
    plain, packed = (read_download(path, assignment, []) for path in paths)
    assert plain.site == packed.site
    assert [described(h, assignment) for h in packed.handins] == [
        described(h, assignment) for h in plain.handins
    ]


@pytest.mark.slow(quick=4)
@pytest.mark.parametrize("shape", SHAPES)
def test_every_student_gets_a_row(brief, tmp_path, shape):
    files, expected = SHAPES[shape]
    rows = grade_class(write(tmp_path / "d", files), tmp_path / "out", "-a", brief)
    assert "|".join(f"{r['student']} {r['id']} {r['late']} {r['score']}" for r in rows) == expected
    assert all(r["status"].startswith("not graded: ") == (r["score"] == "0") for r in rows)
    assert len(list((tmp_path / "out/reports").iterdir())) == len(rows)


def test_the_status_says_what_was_handed_in_and_what_was_set_aside(tmp_path):
    rows = grade_class(write(tmp_path / "d", SHAPES["canvas"][0]), tmp_path / "out")
    status = {row["id"]: row["status"] for row in rows}
    assert "essay.docx" in status["105"]
    assert "Ignored wordsearch.py" in status["103"]


def test_nothing_is_unpacked_and_one_bad_zip_spoils_nothing(tmp_path):
    files = {"../../ana/wordsearch.py": RIGHT, "ben.zip": zip_of({"x.py": bytes(51 << 20)})}
    write(tmp_path, {"a/b/d.zip": zip_of(files)})
    rows = grade_class(tmp_path / "a/b/d.zip", tmp_path / "out")
    assert [row["score"] for row in rows] == ["85", "0"]
    assert "50 MB" in rows[1]["status"]
    assert list(tmp_path.rglob("*.py")) == []


@pytest.mark.slow
def test_a_download_that_cannot_be_used_is_refused(tmp_path):
    many = zip_of({str(number): "" for number in range(100_001)}, zipfile.ZIP_STORED)
    write(tmp_path, {"many.zip": many, "cut.zip": OWN_ZIP[:50], "empty.zip": zip_of({})})
    for name, why in [("many", "100,000 files"), ("cut", "damaged"), ("empty", "no submissions")]:
        assert why in refusal("class", tmp_path / f"{name}.zip", "--out", tmp_path / "out")
    assert not (tmp_path / "out").exists()


def test_accented_names_need_no_particular_locale(tmp_path):
    path = write(tmp_path, {"d.zip": zip_of(SHAPES["moodle"][0])}) / "d.zip"
    wsgrade(
        "class",
        path,
        "--out",
        tmp_path / "out",
        LC_ALL="C",
        PYTHONCOERCECLOCALE="0",
        PYTHONUTF8="0",
    )
    assert (tmp_path / "out/reports/José-Ex-71.html").exists()
