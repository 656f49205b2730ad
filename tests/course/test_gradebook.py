import re
import shutil
import zipfile

import pytest

from support.gradebooks import RIGHT, run
from support.helpers import change, read_csv, refusal, write, zip_of

STUDENTS = range(120)


WRONG = "def double(n):\n    return n * n\n"  # Right for one call of the two.


def work(number):
    return WRONG if number == 1 else RIGHT


def canvas_roster():
    rows = [f'"Made, Up {n}",{1000 + n},00{7000 + n},A,' for n in [*STUDENTS, 120]]
    return "\n".join(["Student,ID,SIS User ID,Section,Lab (9)", "Points Possible,,,,60", *rows])


def canvas():
    files = {
        f"madeup{'_LATE' if n in (2, 3) else ''}_{1000 + n}_{5000 + n}_lab.py": work(n)
        for n in STUDENTS
    }
    return files, canvas_roster(), lambda n: 1000 + n


def moodle():
    files = {f"Made Up{n}_{300 + n}_assignsubmission_file/lab.py": work(n) for n in STUDENTS}
    header = (
        "Identifier,Full name,Status,Grade,Maximum grade,Last modified (submission),Last "
        "modified (grade),Feedback comments"
    )
    rows = [
        f"Participant {300 + n},Made "
        f'Up{n},Submitted{" - 2 days late" if n in (2, 3) else ""},,60.00,"Monday, 7 December '
        '2026, 10:00 PM",-,keep me'
        for n in [*STUDENTS, 120]
    ]
    return files, "\n".join([header, *rows]), lambda n: 300 + n


def gradescope():
    times = {2: "2026-12-03 09:00:00", 3: "2026-12-02 08:30:00", 8: "2026-12-02 08:05:00"}
    metadata = "".join(
        f"submission_{n}:\n  :submitters:\n  - :name: Made Up {n}\n    :sid: '00{7000 + n}'\n"
        f"  :created_at: {times.get(n, '2026-12-01 10:00:00')}.938335000 Z\n"
        for n in STUDENTS
    )
    files = {f"submission_{n}/lab.py": work(n) for n in STUDENTS} | {
        "submission_metadata.yml": metadata
    }
    return files, canvas_roster(), lambda n: 7000 + n


@pytest.mark.slow(quick=1)
@pytest.mark.parametrize("site", [canvas, moodle, gradescope])
def test_one_command_one_edit_and_the_same_command_again(late_lab, tmp_path, site):
    files, roster, id_of = site()
    write(tmp_path, {"d.zip": zip_of(files), "roster.csv": roster})
    flags, out = (
        ["--roster", tmp_path / "roster.csv", "--adjust", tmp_path / "adjust.csv"],
        tmp_path / "out",
    )
    assert ("unknown number of days" in run(late_lab, tmp_path, *flags)) == (site is not gradescope)
    assert len(read_csv(tmp_path / "adjust.csv")) == 121
    days = "" if site is gradescope else "2"
    decisions = (
        "id;Days "
        f"late;extension_days;manual;override;excused;comment\r\n{id_of(0)};;;17,5;;;Well "
        "named\r\n"
        f"{id_of(2)};{days};1;20;;;\r\n{id_of(4)};;;;30;;\r\n{id_of(5)};;;;;YES;\r\n{id_of(1)}.0;9;;;;;\r\n"
    ).encode()
    write(tmp_path, {"adjust.csv": decisions})
    said = run(late_lab, tmp_path, *flags)
    assert (tmp_path / "adjust.csv").read_bytes() == decisions
    assert re.search(rf"{id_of(0)}\): 100 -> 117.5\n", said)
    assert ("deduct them again" in said) == (site is not moodle)

    rows = {int(row["id"]): row for row in read_csv(out / "grades.csv")}
    late = "88" if site is gradescope else "100"
    assert [rows[id_of(n)]["final"] for n in (0, 1, 2, 3, 4, 5, 8, 120)] == [
        "117.5",
        "0",
        "108",
        late,
        "30",
        "EX",
        "100",
        "",
    ]
    assert rows[id_of(1)]["score"] == "50"
    assert rows[id_of(120)]["needs_a_look"] == "handed in nothing"
    report = next((out / "reports").glob(f"*{id_of(0)}.html")).read_text()
    assert (
        "100 from the checks + 17.5 graded by hand = 117.5 / 120" in report
        and "Well named" in report
    )
    (moodle_files_match if site is moodle else canvas_import_matches)(out)
    if site is canvas:
        canvas_feedback_matches(out, files)


def canvas_import_matches(out):
    """A blank cell would erase a grade."""
    cells = {row["ID"]: row["Lab (9)"] for row in read_csv(out / "canvas-import.csv")}
    assert (len(cells), all(cells.values())) == (121, True)
    assert [cells[str(1000 + n)] for n in (0, 1, 4, 5)] == ["58.75", "0", "15", "EX"]


def canvas_feedback_matches(out, files):
    """Canvas takes the first two all-digit parts for the user and their attachment."""

    def key(name):
        return tuple([part for part in name.split("_") if part.isdigit()][:2])

    with zipfile.ZipFile(out / "canvas-feedback.zip") as archive:
        returned = {key(name): archive.read(name).decode() for name in archive.namelist()}
    assert returned.keys() == set(map(key, files))
    text = returned["1001", "5001"]
    assert text.startswith(WRONG) and "9 days late" in text
    assert all(line.startswith("#") for line in text.removeprefix(WRONG).split("\n") if line)


def moodle_files_match(out):
    rows = read_csv(out / "moodle-import.csv")
    grades = {row["Identifier"]: row["Grade"] for row in rows}
    assert (len(grades), grades["Participant 300"], grades["Participant 301"]) == (
        119,
        "58.75",
        "0.00",
    )
    assert {row["Last modified (grade)"] for row in rows} == {"-"}
    assert "Feedback comments" not in rows[0]
    names = zipfile.ZipFile(out / "moodle-feedback.zip").namelist()
    numbers = [
        re.fullmatch(r"[^_]+_(\d+)_assignsubmission_file/report.html", name)[1] for name in names
    ]
    assert sorted(numbers) == [str(300 + n) for n in STUDENTS]


def test_a_moodle_group_is_matched_by_name_in_any_language(late_lab, tmp_path):
    files = {
        "Gruppe A_2_assignsubmission_file/lab.py": WRONG,
        "Default group_assignsubmission_file/lab.py": RIGHT,
    }
    roster = (
        "ID;Vollständiger Name;Status;Gruppe;Bewertung;Bestwertung;Zuletzt geändert (Bewertung)\n"
        + "".join(
            f"Teilnehmer/in{n};Made Up{n};Abgegeben;{group};;120,00;-\n"
            for n, group in enumerate(["Gruppe A", "Gruppe A", "Gruppe B", "Default group"])
        )
    )
    write(tmp_path, {"d.zip": zip_of(files), "roster.csv": roster})
    run(late_lab, tmp_path, "--roster", tmp_path / "roster.csv")
    grades = {
        row["ID"][-1]: row["Bewertung"] for row in read_csv(tmp_path / "out/moodle-import.csv")
    }
    assert grades == {"0": "50.00", "1": "50.00", "3": "100.00"}


def test_an_odd_status_is_flagged_in_a_language_that_we_do_not_know(late_lab, tmp_path):
    statuses = ["Inlämnad", "Inlämnad", "Inlämnad - 2 dagar sent"]
    files = {f"Made Up_{n}_assignsubmission_file/lab.py": RIGHT for n in (1, 2, 3)}
    roster = "Identifierare;Namn;Läge;Betyg;Högsta betyg;Senast ändrad\n" + "".join(
        f"Deltagare {n};Made Up;{status};;100,00;-\n" for n, status in enumerate(statuses, 1)
    )
    write(tmp_path, {"d.zip": zip_of(files), "roster.csv": roster})
    run(late_lab, tmp_path, "--roster", tmp_path / "roster.csv")
    rows = read_csv(tmp_path / "out/grades.csv")
    assert [row["id"] for row in rows if "status not understood" in row["needs_a_look"]] == ["3"]


def test_an_anonymous_download_says_why_it_matches_no_roster(late_lab, tmp_path):
    write(tmp_path, {"d/anon_a1B2c_5001_lab.py": RIGHT, "roster.csv": canvas_roster()})
    assert "anonymous" in refusal(
        "class",
        tmp_path / "d",
        "-a",
        late_lab,
        "--out",
        tmp_path / "out",
        "--roster",
        tmp_path / "roster.csv",
    )


def small_class(late_lab, folder, roster, adjust, *flags, files=None):
    files = files or {"ana_1001_5001_lab.py": RIGHT, "bo_1002_5002_lab.py": WRONG}
    write(folder, {"d.zip": zip_of(files), "roster.csv": roster, "adjust.csv": adjust})
    said = run(
        late_lab,
        folder,
        "--roster",
        folder / "roster.csv",
        "--adjust",
        folder / "adjust.csv",
        *flags,
    )
    return said, {row["id"]: row for row in read_csv(folder / "out/grades.csv")}


TWO = "Student,ID,Lab (9)\nPoints Possible,,120\nAna,1001,\nBo,1002,\n"


def test_extra_credit_needs_a_look_until_it_is_seen(late_lab, tmp_path):
    adjust = "id,manual,adjustment,override,seen\n1001,20,5,,\n1002,,,130,\n"
    _, rows = small_class(late_lab, tmp_path, TWO, adjust)
    assert [(r["final"], r["needs_a_look"]) for r in rows.values()] == [
        ("125", "over the total"),
        ("130", "over the total"),
    ]
    assert [row["points_for_double"] for row in rows.values()] == ["100", "50"]
    assert "+ 5 added by staff = 125 / 120" in (tmp_path / "out/reports/ana-1001.html").read_text()
    _, rows = small_class(late_lab, tmp_path, TWO, adjust.replace(",\n", ",yes\n"))
    assert [row["needs_a_look"] for row in rows.values()] == ["", ""]


@pytest.mark.parametrize("text", ["id,adjustment\n1001,141\n", "id,override\n1001,241\n"])
def test_a_grade_over_twice_the_total_is_refused(late_lab, tmp_path, text):
    write(tmp_path, {"d/ana_1001_5001_lab.py": RIGHT, "adjust.csv": text})
    flags = ["-a", late_lab, "--out", tmp_path / "out", "--adjust", tmp_path / "adjust.csv"]
    assert "row 2 (1001)" in refusal("class", tmp_path / "d", *flags)
    assert not (tmp_path / "out/grades.csv").exists()


def test_moodle_is_given_its_maximum_and_staff_are_told_of_the_rest(late_lab, tmp_path):
    roster = "Identifier,Full name,Grade,Maximum grade\nParticipant 7,Made Up,,60\n"
    files = {"Made Up_7_assignsubmission_file/lab.py": RIGHT}
    said, _ = small_class(late_lab, tmp_path, roster, "id,override\n7,130\n", files=files)
    assert "65 is imported as 60" in said
    assert read_csv(tmp_path / "out/moodle-import.csv")[0]["Grade"] == "60.00"
    small_class(late_lab, tmp_path, roster.replace("60", "30"), "id,override\n7,130\n", files=files)
    assert (
        tmp_path / "out/changes.txt"
    ).read_text() == "Made Up (7): 60.00 -> 30.00 in moodle-import.csv\n"


def test_a_change_in_what_is_imported_is_listed_though_no_score_moved(late_lab, tmp_path):
    own, roster = shutil.copytree(late_lab, tmp_path / "lab"), TWO.replace("120", "100")
    change(own / "assignment.toml", "points = 20", "points = 0")
    small_class(own, tmp_path, roster, "id\n")
    write(tmp_path / "out", {"canvas-import.csv": "opened and saved by somebody"})
    change(own / "assignment.toml", "[manual]\npoints = 0", "[manual]\npoints = 10")
    said, _ = small_class(own, tmp_path, roster, "id\n")
    assert (tmp_path / "out/changes.txt").read_text().splitlines() == [
        "Ana (1001): 100 -> 90.91 in canvas-import.csv",
        "Bo (1002): 50 -> 45.45 in canvas-import.csv",
    ]
    assert "Not final" in said
    assert "Final" not in (tmp_path / "out/reports/ana-1001.html").read_text()


@pytest.mark.parametrize(
    ("columns", "chosen", "written"),
    [
        (
            "Final Grade Calculator (9),Final Grade",
            "Final Grade Calculator",
            "Final-Grade Calculator (9)",
        ),
        ("Current Score,Final Score", "Final Score", "Final-Score"),
        ("Final-Score (9),Final Score", "Final Score", "Final-Score (9)"),
    ],
)
def test_no_column_is_called_what_canvas_would_drop(late_lab, tmp_path, columns, chosen, written):
    roster = f"Student,ID,{columns}\nPoints Possible,,,(read only)\nAna,1001,,\nBo,1002,,\n"
    said, _ = small_class(late_lab, tmp_path, roster, "id\n", "--column", chosen)
    assert read_csv(tmp_path / "out/canvas-import.csv")[1][written] == "100"
    assert (written in said) == (written not in columns)


@pytest.mark.parametrize("tried_it", [{}, {"studenttest_1003_5003_lab.py": WRONG}])
def test_the_test_student_is_nobody_and_a_stranger_needs_a_look(late_lab, tmp_path, tried_it):
    files = {"ana_1001_5001_lab.py": RIGHT, "cy_1009_5009_lab.py": RIGHT} | tried_it
    roster = TWO.replace("Bo,1002", '"Student, Test",1003')
    _, rows = small_class(
        late_lab, tmp_path, roster, "id,override\n1001,9\n1003,\n1009,9\n", files=files
    )
    assert {key: row["needs_a_look"] for key, row in rows.items()} == {
        "1001": "",
        "1009": "not on the roster",
    }
    assert [row["ID"] for row in read_csv(tmp_path / "out/canvas-import.csv")] == ["", "1001"]
