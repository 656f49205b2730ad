import os
import shutil
from random import Random

import pytest

from support.helpers import change, grade_class, new, read_csv, write
from support.in_browser import column, fits, row_of

RIGHT, WRONG = "def double(n):\n    return 2 * n\n", "def double(n):\n    return n * n\n"


POLICY = "[manual]\npoints = 20\n[late]\npercent_per_day = 7.5\nmax_percent = 40\n"


COMMENTS = ["=1+1", '- too long, "really"', "<b>Très</b> bien; `x`  y", "'@twice", "Good", ""]


@pytest.fixture(scope="module")
def lab(tmp_path_factory):
    folder = tmp_path_factory.mktemp("lab") / "lab"
    new(folder, {"lab.py": RIGHT, "tests.py": "assert double(2) == 4\nassert double(5) == 10\n"})
    change(folder / "assignment.toml", "[gradescope]", f"{POLICY}[gradescope]")
    return folder


class Desk:
    """A class of which every fourth student is wrong and every seventh is late."""

    def __init__(self, page, home, lab, size, adjust=None):
        self.page, self.home, self.file = page, home, home / "adjust.csv"
        self.lab, self.ids = shutil.copytree(lab, home / "lab"), range(100, 100 + size)
        for n in self.ids:
            name = f"madeup{'' if n % 7 else '_LATE'}_{n}_5{n}_lab.py"
            write(home / "class", {name: RIGHT if n % 4 else WRONG})
        rows = [f'"Made, Up {n}",{n},' for n in self.ids]
        write(
            home, {"roster.csv": "\n".join(["Student,ID,Lab (9)", "Points Possible,,120", *rows])}
        )
        if adjust:
            write(home, {"adjust.csv": adjust})
        self.run()

    def run(self):
        flags = ["-a", self.lab, "--roster", self.home / "roster.csv", "--adjust", self.file]
        rows = grade_class(self.home / "class", self.home / "out", *flags)
        self.grades = {int(row["id"]): row for row in rows}
        self.page.goto("about:blank")
        self.page.goto((self.home / "out/index.html").as_uri())

    def field(self, name):
        return self.page.locator(f"#for-one [name={name}]")

    def enter(self, student, **typed):
        row_of(self.page, student).click()
        for name, text in typed.items():
            self.field(name).fill(text)
        self.page.keyboard.press("Escape")
        self.page.wait_for_function("!location.hash.includes('open')")

    def save(self, path=None):
        with self.page.expect_download() as download:
            self.page.get_by_role("button", name="Save", exact=True).click()
        assert download.value.suggested_filename == "adjust.csv"
        download.value.save_as(path or self.file)

    def edit_file(self, text):
        before = self.file.stat().st_mtime_ns
        self.file.write_text(text)
        os.utime(self.file, ns=(before + 10**9, before + 10**9))

    def give(self, **typed):
        self.page.locator("#together").evaluate("details => details.open = true")
        for name, text in typed.items():
            self.page.locator(f"#for-all [name={name}]").fill(text)
        self.page.get_by_role("button", name="Give to").click()


def test_a_class_of_forty_is_marked_with_the_keyboard_and_survives_a_regrade(page, lab, tmp_path):
    desk, random, typed, shown = Desk(page, tmp_path, lab, 40), Random(1), {}, {}
    row_of(page, 100).locator("button").press("Enter")
    for n in desk.ids:
        if n == 120:
            page.reload()
            assert "Unsaved decisions for 20 students" in page.inner_text("#saving")
        assert f"Up {n}" in page.inner_text("dialog h2")
        points = [str(random.randint(0, 40) / 2), random.choice(["", "-2.25", "3", "-90"])]
        typed[n] = [*points, "" if n % 7 else str(random.randint(1, 9)), random.choice(COMMENTS)]
        for text in typed[n]:
            page.keyboard.insert_text(text)
            page.keyboard.press("Tab")
        page.keyboard.press("Space")
        shown[n] = page.inner_text("#grade")
        page.keyboard.press("Enter")
    page.get_by_role("dialog").wait_for(state="hidden")
    desk.save()
    desk.run()

    assert page.locator("#saving").is_hidden()
    assert "Nobody." in page.inner_text("#looks")
    imported = {row["ID"]: row["Lab (9)"] for row in read_csv(tmp_path / "out/canvas-import.csv")}
    for n, (manual, adjustment, days, comment) in typed.items():
        penalty = 120 * min(40, 7.5 * int(days or 0)) / 100
        grade = max(0, (100 if n % 4 else 50) + float(manual) + float(adjustment or 0) - penalty)
        assert float(imported[str(n)]) == pytest.approx(grade)
        assert shown[n].startswith(f"Final grade: {grade:g} / 120")
        page.goto((tmp_path / f"out/reports/madeup-{n}.html").as_uri())
        assert f"= {grade:g} / 120" in page.inner_text(".sum")
        assert ("by staff" in page.inner_text(".sum")) == bool(adjustment)
        assert page.locator(".comment").all_inner_texts() == [
            f"Comment from staff: {comment}"
        ] * bool(comment)
    assert not any(row["comment"].startswith(("=", "-", "@")) for row in read_csv(desk.file))

    before = desk.grades
    write(tmp_path / "class", {"madeup_104_5104_lab.py": RIGHT})
    desk.run()
    assert (before[104]["score"], desk.grades[104]["score"]) == ("50", "100")
    for n, (_, adjustment, _, comment) in typed.items():
        assert desk.grades[n]["adjustment"] == adjustment
        row_of(page, n).click()
        assert [desk.field(name).input_value() for name in ("adjustment", "comment")] == [
            adjustment,
            comment,
        ]
        page.go_back()
    offered = page.locator("#comments option").evaluate_all("all => all.map(one => one.value)")
    assert sorted(offered) == sorted(filter(None, COMMENTS))


def test_save_keeps_every_row_and_column_of_the_file(page, lab, tmp_path):
    own = b'Lab 1;\r\nTA;ID;Override;comment\r\nZo\xe9;0101;77,5;"two\nlines"\r\nAl;102;;\r\n'
    desk = Desk(page, tmp_path, lab, 4, own)
    desk.enter(102, adjustment="-1,5")
    desk.enter(103, manual="4")
    assert desk.file.read_bytes() == own
    desk.save()
    assert desk.file.read_bytes().removeprefix(b"\xef\xbb\xbf").split(b"\r\n") == [
        b"Lab 1,",
        b"TA,ID,Override,comment,adjustment,manual",
        b'Zo\xe9,0101,"77,5","two\nlines",,',
        b"Al,102,,,-1.5,",
        b",103,,,,4",
        b"",
    ]
    desk.run()
    assert [desk.grades[n]["final"] for n in (101, 102, 103)] == ["77.5", "98.5", "104"]


def test_unsaved_work_never_goes_over_a_newer_decision_unasked(page, lab, tmp_path):
    desk = Desk(page, tmp_path, lab, 4)
    for n in (101, 102, 103):
        desk.enter(n, manual="5")
    desk.edit_file("id,manual\n101,9\n102,8\n")
    desk.run()
    assert column(page, 4)[1:] == ["109", "108", "105"]
    assert page.locator("#conflicts li").count() == 2
    page.locator("#conflicts li", has_text="Up 102").get_by_role("button", name="use mine").click()
    desk.save()
    assert [row["manual"] for row in read_csv(desk.file)] == ["9", "5", "5"]


def test_what_was_saved_and_then_taken_out_of_the_file_stays_out(page, lab, tmp_path):
    desk = Desk(page, tmp_path, lab, 2, "id,manual\n")
    desk.enter(101, manual="5")
    desk.save()
    desk.edit_file("id,manual\n")
    desk.run()
    assert column(page, 4)[1] == "100 so far"
    assert "the file has nothing" in page.inner_text("#conflicts")


def test_a_change_after_saving_is_still_unsaved_after_the_next_run(page, lab, tmp_path):
    desk = Desk(page, tmp_path, lab, 2, "id,manual\n")
    desk.enter(101, manual="5")
    desk.save()
    desk.enter(101, manual="7")
    desk.run()
    assert "unsaved: manual points 7" in row_of(page, 101).inner_text()
    assert page.locator("#conflicts li").count() == 0


def test_a_decision_for_everyone_listed_adds_to_what_they_had(page, lab, tmp_path):
    desk = Desk(page, tmp_path, lab, 6, "id,manual,adjustment,comment\n100,3,2,Late start.\n")
    page.get_by_role("button", name="2 students get double wrong").click()
    desk.give(adjustment="50")
    page.get_by_role("button", name="Undo").click()
    desk.give(manual="10", adjustment="5", comment="Our handout was unclear.")
    assert "1 kept the manual points" in page.inner_text("#given")
    desk.give(adjustment="200")
    assert "Given to nobody" in page.inner_text("#given")
    desk.save()
    desk.run()
    assert [desk.grades[n]["final"] for n in (100, 101, 104)] == ["60", "100", "65"]
    assert desk.grades[100]["comment"] == "Late start. Our handout was unclear."


@pytest.mark.parametrize("typed", [{"manual": "21"}, {"manual": "x"}, {"adjustment": "150"}])
def test_what_the_command_would_refuse_is_not_saved(page, lab, tmp_path, typed):
    desk = Desk(page, tmp_path, lab, 3)
    desk.enter(101, **typed)
    page.get_by_role("button", name="Save", exact=True).click()
    page.keyboard.press("Enter")
    assert "Up 101" in page.inner_text("dialog h2")
    assert "Final" not in page.inner_text("#grade")
    assert "Unsaved" in page.inner_text("#saving")


def test_a_grade_that_lacks_a_number_is_not_called_final(page, lab, tmp_path):
    desk = Desk(page, tmp_path, lab, 6, "id,manual\n105,20\n")
    page.set_viewport_size({"width": 390, "height": 800})
    assert fits(page)
    row_of(page, 105).click()
    assert "Final" not in page.inner_text("body")
    assert page.inner_text("#grade") == "Grade so far: 120 / 120, without days late."
    desk.field("days_late").fill("0")
    assert page.inner_text("#grade") == "Final grade: 120 / 120."
