import re
import shutil
import subprocess

import pytest

from grader.authoring.folder import load

from support.helpers import ROOT, change, grade_class, new, submission, write, wsgrade
from support.in_browser import column, fits, row_of
from support.mistakes import THOROUGH

SCRIPT = "<script>alert(1)</script></template><img src=x onerror=alert(2)>"


NAME = "<img src=x onerror=alert(3)>=1+1"


SIGNED = '''"""By Pat Findlay, who sits by the window."""
import math  # thanks to my tutor
AUTHOR = "Pat Findlay"
'''


LAST_LINE = "        print(find_word(puzzle, parse_word(words, i)))\n"


MORE = {
    "findlaypat": {**submission(), "wordsearch.py": SIGNED + submission()["wordsearch.py"]},
    "slatersam": submission((LAST_LINE, f"{LAST_LINE}    print(1 // 0)\n")),
    "garcaana": submission(tests="assert reverse_string('ab') == 'ba'\n"),
    "w" * 59: submission(tests=THOROUGH.partition("assert")[0]),
}


ROSTER_ROW = '"García, Ana",2004,,,,\n'


@pytest.fixture(scope="module")
def out(tmp_path_factory):
    home = tmp_path_factory.mktemp("pages")
    folder = shutil.copytree(ROOT / "examples/class", home / "class")
    files = submission(("def main():\n", f"def main():\n    print('{SCRIPT}')\n"))
    write(folder, {f"{NAME}_2001_900{n}_{name}": files[name] for n, name in enumerate(files)})
    for number, (name, files) in enumerate(MORE.items(), 2002):
        write(folder, {f"{name}_{number}_9{number}{n}_{f}": files[f] for n, f in enumerate(files)})
    write(home, {"roster.csv": (ROOT / "examples/roster.csv").read_text() + ROSTER_ROW})
    grade_class(folder, home / "out", "--roster", home / "roster.csv")
    return home / "out"


def test_sort_filter_and_open_a_student(page, out):
    page.goto((out / "index.html").as_uri())
    page.locator("th", has_text="Score").click()
    scores = [float(text) for text in column(page, 3) if text]
    assert (len(scores), scores) == (15, sorted(scores))
    page.locator("th", has_text="Score").click()
    assert [float(text) for text in column(page, 3) if text] == scores[::-1]

    page.get_by_role("button", name="4 students match across a row's end").click()
    assert sorted(column(page, 2)) == ["1002", "1003", "1004", "1006"]
    page.get_by_label("Filter").fill("FERRET")
    assert column(page, 2) == ["1006"]

    row_of(page, 1006).click()
    dialog = page.get_by_role("dialog")
    assert "+++ yours" in dialog.inner_text()
    assert "[I]" in dialog.locator("mark").all_inner_texts()
    assert any("[::-1]" in line for line in dialog.locator(".flagged").all_inner_texts())
    page.keyboard.press("Escape")
    assert not dialog.is_visible()


def test_hiding_names_hides_them_everywhere(page, out):
    page.goto((out / "index.html").as_uri())
    page.get_by_label("Hide names").check()
    for row in page.locator("#students tbody tr").all():
        row.click()
        text = page.locator("body").inner_text()
        assert "Student 7" in text
        assert not any(secret in text for secret in ("demo", "1004", "my-answer", "made-up"))
        page.keyboard.press("Escape")
        page.wait_for_function("!location.hash.includes('open')")


def test_names_stay_hidden_after_a_reload_or_a_step_back(page, out):
    page.goto((out / "index.html").as_uri())
    page.get_by_label("Hide names").check()
    page.reload()
    assert "Findlay" not in page.inner_text("body").title()
    page.goto(next((out / "reports").iterdir()).as_uri())
    page.go_back()
    assert "Findlay" not in page.inner_text("body").title()
    page.get_by_label("Filter").fill("findlay")
    assert page.locator("#students tbody tr:visible").count() == 0


def test_hiding_names_hides_comments_and_keeps_code(page, out):
    page.goto((out / "index.html").as_uri())
    page.get_by_label("Hide names").check()
    row_of(page, 2002).click()
    text = page.get_by_role("dialog").inner_text()
    assert not any(secret in text for secret in ("Findlay", "window", "tutor"))
    assert all(code in text for code in ("import math", "text.find(word)", "def find_word"))


def test_back_closes_the_panel_and_the_view_is_in_the_address(page, out):
    page.goto((out / "index.html").as_uri())
    page.locator("th", has_text="Score").click()
    page.get_by_label("Filter").fill("demo")
    listed = column(page, 2)
    row_of(page, 1006).click()
    page.go_back()
    page.get_by_role("dialog").wait_for(state="hidden")
    page.go_forward()
    page.reload()
    assert page.get_by_role("dialog").is_visible()
    assert column(page, 2) == listed


def test_the_list_stays_still_behind_the_panel(page, out):
    page.goto((out / "index.html").as_uri())
    row_of(page, 1006).click()
    before = page.evaluate("scrollY")
    page.mouse.move(600, 400)
    for _ in range(3):
        page.mouse.wheel(0, 100_000)
        page.wait_for_timeout(100)
    assert page.evaluate("panel.scrollTop") > 0
    assert page.evaluate("scrollY") == before


def test_a_long_name_wraps(page, out):
    page.goto((out / "index.html").as_uri())
    assert page.locator(".scroll").evaluate("table => table.scrollWidth <= table.clientWidth")


@pytest.mark.parametrize(
    ("typed", "found", "not_found"),
    [("late", "1005", "2003"), ("García", "2004", "2003"), ("too few tests", "2005", "2003")],
)
def test_search(page, out, typed, found, not_found):
    page.goto((out / "index.html").as_uri())
    page.get_by_label("Filter").fill(typed)
    assert found in column(page, 2)
    assert not_found not in column(page, 2)


def test_staff_see_a_hidden_checks_input_and_diff(page, out):
    page.goto((out / "index.html").as_uri())
    row_of(page, 1003).click()
    check = page.locator("dialog details", has_text="01-mixed").first
    check.evaluate("details => details.open = true")
    given = (ROOT / "assignments/wordsearch/hidden/01-mixed.in").read_text()
    assert given.split()[0] in check.inner_text()
    assert "+++ yours" in check.inner_text()


def test_the_headline_names_why_tests_do_not_count(page, out):
    page.goto((out / "index.html").as_uri())
    page.locator("#mistakes button", has_text="undefined name").click()
    assert column(page, 2) == ["2004"]


def test_a_report_shows_every_lost_point_and_links_to_the_line(page, out):
    page.goto(next((out / "reports").glob("*-2003.html")).as_uri())
    assert page.inner_text(".score") == "90 / 100"
    assert "10" in page.inner_text(".cost")
    assert page.locator(".checks li").count() == 16
    page.locator(".finding a.line").click()
    assert "1 // 0" in page.inner_text(":target")


def test_a_report_can_be_read_on_a_phone_and_on_paper(page, out):
    page.set_viewport_size({"width": 390, "height": 800})
    page.goto(next((out / "reports").glob("*-1006.html")).as_uri())
    clipped = "all => all.filter(pre => pre.scrollWidth > pre.clientWidth).length"
    assert fits(page)
    assert page.locator(".finding pre:not(.picture)").evaluate_all(clipped) == 0
    page.emulate_media(media="print")
    assert "+++ yours" in page.inner_text("body")
    colours = page.locator(".flagged").first.evaluate("e => getComputedStyle(e).printColorAdjust")
    assert colours == "exact"


def test_student_text_stays_text(page, out):
    page.goto((out / "index.html").as_uri())
    row_of(page, 2001).click()
    assert page.get_by_role("dialog").inner_text().count(SCRIPT) >= 3
    page.goto(next((out / "reports").glob("*-2001.html")).as_uri())
    assert NAME in page.locator("h2").inner_text()
    assert page.locator("script, img").count() == 0


PARTNERS = """\
NAME = "Bobby (Max) O'Neil"
def double(n):
    print("Made by Bobby and Wanda Zielinski", max(n, 0))
    return n * n
"""


@pytest.fixture(scope="module")
def pairs(tmp_path_factory):
    home = tmp_path_factory.mktemp("pairs")
    solution = "def double(n):\n    return 2 * n\n"
    new(
        home / "lab",
        {"lab.py": solution + "print(double(1))\n", "t.py": "assert double(3) == 6\n", "a.in": ""},
        "--student-tests",
    )
    own = "".join(
        f"def f{n}(a, b):\n while a < {n}:\n  a += b ** {n} % len(str(a))\n return [a] * b\n"
        for n in range(40)
    )
    files = {
        "oneilmax_11_901_lab.py": PARTNERS + own + "double(1)\n",
        "zielinskiwanda_12_902_lab.py": solution + own,
    }
    files |= {f"other{n}_{20 + n}_91{n}_lab.py": solution + f"print({n})\n" for n in range(6)}
    files["wide_13_903_lab.py"] = "def double(n):\n    return n +\n".encode("utf-16")
    roster = 'Student,ID\n"O\'Neil, Max",11\n"Zielinski, Wanda",12\nwide,13\n'
    write(home / "class", files)
    write(home, {"roster.csv": roster, "adjust.csv": "id,override,extension_days\n13,50,\n20,,2\n"})

    def run():
        grade_class(
            home / "class",
            home / "out",
            "-a",
            home / "lab",
            "--roster",
            home / "roster.csv",
            "--adjust",
            home / "adjust.csv",
        )
        return (home / "out/index.html").as_uri()

    return home, run(), run


def test_a_partner_and_a_nickname_are_hidden_and_the_partner_is_a_click_away(page, pairs):
    page.goto(pairs[1])
    page.get_by_label("Hide names").check()
    row_of(page, 11).click()
    dialog, secret = page.get_by_role("dialog"), re.compile("Bobby|Max|Neil|Wanda|Zielinski")
    assert 'NAME = "' in dialog.inner_text() and "max(n, 0)" in dialog.inner_text()
    assert not secret.search(dialog.inner_text())
    dialog.get_by_role("button", name="see them side by side").click()
    assert dialog.locator("#detail .sides").is_visible()
    assert not secret.search(dialog.inner_text())


def test_close_works_over_the_source(page, pairs):
    page.goto(pairs[1])
    row_of(page, 12).click()
    page.evaluate("panel.scrollTop = 2000")
    box = page.locator("#close").bounding_box()
    page.mouse.click(box["x"] + 5, box["y"] + 5)
    page.get_by_role("dialog").wait_for(state="hidden", timeout=5000)


def test_forward_does_not_bring_back_a_searched_name(page, pairs):
    page.goto(pairs[1])
    page.get_by_label("Filter").fill("wanda")
    row_of(page, 12).click()
    page.go_back()
    page.get_by_label("Hide names").check()
    page.go_forward()
    page.get_by_role("dialog").wait_for()
    assert (page.input_value("#search"), "wanda" in page.url) == ("", False)


def test_decisions_can_be_found_and_settle_what_needed_a_look(page, pairs):
    page.goto(pairs[1])
    assert "wide" not in page.inner_text("#looks")
    assert "missing file" in page.inner_text("#looks")
    numbers = [
        int(text.split()[1])
        for text in page.locator("#looks p").first.locator(".alias").all_text_contents()
    ]
    assert numbers == sorted(numbers)
    page.get_by_label("Status").select_option("extension")
    assert column(page, 2) == ["20"]
    page.get_by_label("Status").select_option("override")
    assert "override 50" in row_of(page, 13).inner_text()
    row_of(page, 13).click()
    assert "def double(n):" in page.locator("dialog .source").first.inner_text()


def test_a_late_submission_changes_no_alias(page, pairs):
    home, address, run = pairs
    aliases = "rows => Object.fromEntries(rows.map(row => [row.dataset.names, row.dataset.open]))"
    page.goto(address)
    before = page.locator("#students tbody tr").evaluate_all(aliases)
    write(home / "class", {f"late{n}_{40 + n}_99{n}_lab.py": "print(2)\n" for n in range(3)})
    page.goto(run())
    assert before.items() < page.locator("#students tbody tr").evaluate_all(aliases).items()


def test_the_checks_under_a_finding_add_up_to_its_cost(page, out):
    shared = 0
    for report in (out / "reports").iterdir():
        page.goto(report.as_uri())
        for found in page.locator(".finding").all():
            text = " ".join(
                found.locator(".checks summary, .checks li:not(.wide)").all_inner_texts()
            )
            costs = re.findall(r"(?<!and) -([\d.]+)(?=\xa0of|\s|$)", text)
            shared += "under another finding" in text
            if "could not be made" not in found.inner_text() and costs:
                assert sum(map(float, costs)) == pytest.approx(
                    float(re.search(r"[\d.]+", found.locator(".cost").inner_text())[0]), abs=0.2
                )
    assert shared


SIGNATURES = """\
# JOSÉ McDONALD, jmcd42@example.edu, 90017744
def double(n):
    name = "UP"
    print("By Max and Print, with Ng of section 9:", "rowena".upper(), f"{n}")
    raise ValueError("jmcd42 gives up")
"""


SECRETS = "JOSÉ|McDONALD|jmcd42|90017744|Max|Print|Ng|ROWENA|rowena|Quill|my_helpers"


@pytest.fixture(scope="module")
def awkward(tmp_path_factory):
    home = tmp_path_factory.mktemp("awkward")
    solution = 'def double(n):\n    name = "UP"\n    return max(2 * n, 0)\n'
    solution += "if __name__ == '__main__':\n    print(double(int(input())))\n"
    tests = (
        "from lab import *\nassert double(3) == 6\nassert double(1) == 2\nassert double(0) == 0\n"
    )
    new(home / "lab", {"lab.py": solution, "t.py": tests, "a.in": "4\n"}, "--student-tests")
    change(
        home / "lab/assignment.toml",
        "[gradescope]",
        "[late]\npercent_per_day = 10\nmax_percent = 30\n[gradescope]",
    )
    name = load(str(home / "lab")).tests.file
    students = {
        "rowena_1": {
            "lab.py": SIGNATURES + "double(int(input()))\n",
            name: "assert double(1) == 2",
        },
        "quill_LATE_2": {
            "lab.py": "Quill Ng, 9\nimport my_helpers\n" + solution,
            "my_helpers.py": "",
            name: tests,
        },
        "kim_LATE_3": {"lab.py": solution, name: "# to do\n"},
        "kim_LATE_4": {"lab.py": tests, name: solution},
    }
    for number, (who, files) in enumerate(students.items()):
        write(home / "class", {f"{who}_90{number}{n}_{f}": files[f] for n, f in enumerate(files)})
    write(home, {"adjust.csv": "id,days_late\n2,5\n"})
    rows = grade_class(
        home / "class", home / "out", "-a", home / "lab", "--adjust", home / "adjust.csv"
    )
    return home / "out", {row["id"]: row for row in rows}


def test_hiding_names_hides_every_word_that_is_not_ours(page, awkward):
    page.goto((awkward[0] / "index.html").as_uri())
    page.get_by_label("Hide names").check()
    row_of(page, 1).click()
    text = page.get_by_role("dialog").inner_text()
    assert all(kept in text for kept in ('name = "UP"', 'f"{n}"', "Hits an error while running"))
    page.keyboard.press("Escape")
    row_of(page, 2).click()
    text += page.get_by_role("dialog").inner_text()
    assert re.findall(rf"\b({SECRETS})\b", text) == []


def test_each_count_opens_as_many_students_and_back_returns(page, awkward):
    page.goto((awkward[0] / "index.html").as_uri())
    buttons = page.locator("#looks .reason, #looks h2 button, #mistakes button").all()
    assert len(buttons) > 6
    for button in buttons:
        button.click()
        assert len(column(page, 2)) == int(re.search(r"\d+", button.inner_text())[0])
        page.go_back()
        page.wait_for_function("location.hash === ''")
        assert len(column(page, 2)) == 4
    few = sum("too-few-tests" in row["findings"] for row in awkward[1].values())
    assert re.search(rf"{few} students? writes? too few tests", page.inner_text("#mistakes"))
    assert {"kim (3)", "kim (4)"} <= set(page.locator("#looks .private").all_inner_texts())


def test_an_empty_file_of_tests_and_swapped_files_are_flagged(awkward):
    rows = awkward[1]
    assert "empty test file" in rows["3"]["needs_a_look"]
    assert "program and tests swapped" in rows["4"]["needs_a_look"]
    assert rows["4"]["score"] == "100"


def test_a_late_penalty_gives_its_rate_and_its_limit(awkward):
    report = next((awkward[0] / "reports").glob("*-2.html")).read_text()
    assert "- 30 for 5 days late (10% of the total a day, up to 30%)" in report


@pytest.fixture(scope="module")
def copiers(tmp_path_factory):
    """Eight students share one wrong program, and nine others each have their own."""
    home = tmp_path_factory.mktemp("copiers")
    tests = "from lab import *\nassert greet(1) == 'hi'\nassert greet(2) == 'hihi'\n"
    new(home / "lab", {"lab.py": "def greet(n):\n    return 'hi' * n\n", "t.py": tests})
    shared = "def greet(n):\n    text = ''\n    for i in range(n + 1):\n        if i >= 0:\n"
    shared += "            text = text + 'hi'[0] + 'hi'[1]\n    return text.lower().strip()\n"
    programs = [shared] * 8 + [f"def greet(n):\n    return {n}\n" for n in range(9)]
    write(home / "class", {f"s{n:02}/lab.py": text for n, text in enumerate(programs)})
    grade_class(home / "class", home / "out", "-a", home / "lab", "--quick")
    return home / "out"


def test_every_similar_pair_can_be_compared(page, copiers):
    page.goto((copiers / "index.html").as_uri())
    buttons = page.locator("#similar").get_by_role("button")
    assert buttons.count() == 28
    buttons.last.click()
    assert page.get_by_role("dialog").inner_text().count("text.lower().strip()") == 2


def test_code_in_a_sentence_is_shown_as_code(page, copiers):
    page.goto((copiers / "reports/s00.html").as_uri())
    assert "greet(1) returns 'hihi'" in page.inner_text(".finding pre")
    assert "`" not in page.inner_text("body")


SPACES = (
    """\
def tidy(text):
    return "`" + text + "`" if "`" in text else text  # """
    + "long " * 100
    + """


def count(words):
    total = 0
    for i in range(1, len(words)):
        total += len(words[i])
    return total
"""
)


TIDY = """\
def tidy(text):
    return " ".join(text.split())


def count(words):
    total = 0
    for i in range(len(words)):
        total += len(words[i])
    return total
"""


TIDY_TESTS = """\
from lab import *
assert tidy("`a`  b   c") == "`a` b c"
assert count(["ab", "c"]) == 3
assert count(["abc"]) == 3
assert count([]) == 0
"""


@pytest.fixture(scope="module")
def spaces(tmp_path_factory):
    """Three students have one faulty line in three spellings, and a fourth has another."""
    home = tmp_path_factory.mktemp("spaces")
    new(home / "lab", {"lab.py": TIDY, "tests.py": TIDY_TESTS})
    late_start = TIDY.replace("range(", "range(1, ")
    programs = {
        "ngwei": SPACES,
        "wangli": late_start.replace("words", "items"),
        "kingbo": late_start.replace("for i", "for k").replace("[i]", "[k]").replace("    ", "  "),
        "roeal": TIDY.replace("+= len", "-= len"),
        "poeed": TIDY.replace("(text):", "(text)") + "# JaneDoe\n",
        "doejane": "import os\n" + TIDY.replace("def tidy", "def tidy_string"),
    }
    files = {f"{who}_{n}_90{n}_lab.py": text for n, (who, text) in enumerate(programs.items(), 101)}
    write(home / "class", files)
    roster = (
        'Student,ID\n"Ng, Wei",101\n"Wang, Li",102\n"King, Bo",103\n"Roe, Al",104\n"Poe, Ed",105\n'
    )
    flags = ["-a", home / "lab", "--out", home / "out", "--jobs", 1]
    write(home, {"roster.csv": roster})
    assert wsgrade("class", home / "class", *flags, "--roster", home / "roster.csv").returncode == 0
    return home / "out"


def test_a_report_keeps_spaces_and_backticks_and_marks_a_cut_line(page, spaces):
    page.goto((spaces / "reports/ngwei-101.html").as_uri())
    text = page.inner_text("body")
    assert "returns '``a`  b   c`', and should return '`a` b c'" in text
    assert re.search(r"long \w*\.\.\. \(\d+ characters\)", page.inner_text(".source"))
    assert not re.search(r"-0\b(?!\.)", text)


def test_a_copied_command_shows_the_mistake(page, tmp_path):
    tests = "from lab import *\nassert tidy('a  b   c') == 'a b c'\n"
    new(tmp_path / "lab", {"lab.py": TIDY.partition("def count")[0], "tests.py": tests})
    write(tmp_path / "class", {"ana/lab.py": "def tidy(text):\n    return text.strip()\n"})
    grade_class(tmp_path / "class", tmp_path / "out", "-a", tmp_path / "lab")
    page.goto((tmp_path / "out/reports/ana.html").as_uri())
    copy = "command => (getSelection().selectAllChildren(command), `${getSelection()}`)"
    command = page.locator(".command").evaluate(copy)
    assert subprocess.check_output(command, shell=True, cwd=tmp_path / "class/ana") == b"a  b   c\n"


def test_the_name_of_a_function_links_to_its_source(page, spaces):
    page.goto((spaces / "reports/roeal-104.html").as_uri())
    page.locator(".finding h4").get_by_role("link", name="count").click()
    assert page.inner_text(":target") == "def count(words):"


def test_what_to_reteach_is_grouped_by_function_and_fix(page, spaces):
    page.goto((spaces / "index.html").as_uri())
    first, second = page.locator("#mistakes button").all()[:2]
    assert first.inner_text() == "4 students get count wrong"
    assert second.inner_text().startswith("3 of them share a faulty line: for ")
    second.click()
    assert sorted(column(page, 2)) == ["101", "102", "103"]


def test_a_short_name_finds_its_student_alone(page, spaces):
    page.goto((spaces / "index.html").as_uri())
    page.get_by_label("Filter").fill("Ng")
    assert column(page, 2) == ["101"]


def test_the_table_and_the_panel_agree_after_a_slip(page, spaces):
    page.goto((spaces / "index.html").as_uri())
    titles = page.locator("#students th").all_inner_texts()
    cells = dict(zip(titles, row_of(page, 105).locator("td").all_inner_texts()))
    row_of(page, 105).click()
    told = re.findall(r"\xa0(-?[\d.]+)", page.inner_text("dialog .breakdown"))
    assert told == [cells["Functions"], cells["Charges"]] == ["100", "-5"]


def test_the_gravest_reason_for_a_look_is_first(page, spaces):
    page.goto((spaces / "index.html").as_uri())
    reasons = page.locator("#looks .reason").all_inner_texts()
    assert (reasons[0], reasons[-1]) == ("not on the roster (1)", "mended slips (2)")


def test_a_pair_keeps_its_names_in_sight(page, pairs):
    page.goto(pairs[1])
    page.locator("#similar button").first.click()
    assert "Marked lines are in both" in page.inner_text("dialog")
    page.evaluate("panel.scrollTop = 2000")
    assert "Zielinski" in page.inner_text("dialog h2")
    assert page.locator("dialog h2").bounding_box()["y"] > 0
