"""The web pages, in headless Chromium."""

import shutil

import pytest
from helpers import ROOT, grade_class, submission, unavailable, write
from playwright.sync_api import sync_playwright

SCRIPT = "<script>alert(1)</script></template><img src=x onerror=alert(2)>"
NAME = "<img src=x onerror=alert(3)>=1+1"


@pytest.fixture(scope="module")
def browser():
    path = shutil.which("chromium") or shutil.which("chromium-browser") or unavailable("Chromium")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=["--disable-gpu"])


@pytest.fixture(scope="module")
def out(tmp_path_factory):
    home = tmp_path_factory.mktemp("pages")
    folder = shutil.copytree(ROOT / "examples/class", home / "class")
    files = submission(("def main():\n", f"def main():\n    print('{SCRIPT}')\n"))
    write(folder, {f"{NAME}_2001_900{n}_{name}": files[name] for n, name in enumerate(files)})
    grade_class(folder, home / "out")
    return home / "out"


@pytest.fixture
def page(browser):
    page, trouble = browser.new_page(offline=True), []
    page.on("dialog", lambda dialog: (trouble.append(dialog.message), dialog.dismiss()))
    page.on("pageerror", lambda error: trouble.append(error.message))
    page.on("request", lambda request: request.url.endswith(".html") or trouble.append(request.url))
    yield page
    page.close()
    assert trouble == []


def column(page, number):
    return page.locator(f"tbody tr:visible td:nth-child({number})").all_inner_texts()


def test_sort_filter_and_open_a_student(page, out):
    page.goto((out / "index.html").as_uri())
    page.locator("th", has_text="Score").click()
    scores = [float(text) for text in column(page, 3)]
    assert (len(scores), scores) == (11, sorted(scores))
    page.locator("th", has_text="Score").click()
    assert [float(text) for text in column(page, 3)] == scores[::-1]

    page.get_by_role("button", name="4 students match across a row's end").click()
    assert sorted(column(page, 2)) == ["1002", "1003", "1004", "1006"]
    page.get_by_label("Filter").fill("FERRET")
    assert column(page, 2) == ["1006"]

    page.get_by_role("button", name="demoferret").click()
    dialog = page.get_by_role("dialog")
    assert "+++ yours" in dialog.inner_text()
    assert "[I]" in dialog.locator("mark").all_inner_texts()
    assert any("[::-1]" in line for line in dialog.locator(".flagged").all_inner_texts())
    page.keyboard.press("Escape")
    assert not dialog.is_visible()


def test_hiding_names_hides_them_everywhere(page, out):
    page.goto((out / "index.html").as_uri())
    page.get_by_label("Hide names").check()
    for row in page.locator("tbody tr").all():
        row.click()
        text = page.locator("body").inner_text()
        assert "Student 7" in text
        assert not any(secret in text for secret in ("demo", "1004", "my-answer", "made-up"))
        page.keyboard.press("Escape")


def test_student_text_stays_text(page, out):
    page.goto((out / "index.html").as_uri())
    page.get_by_role("button", name=NAME).click()
    assert page.get_by_role("dialog").inner_text().count(SCRIPT) >= 3
    page.goto(next((out / "reports").glob("*-2001.html")).as_uri())
    assert NAME in page.locator("h2").inner_text()
    assert page.locator("script, img").count() == 0


def test_the_handout_shows_its_picture_and_fits_the_page(page, term):
    page.goto((term / "handout/handout.html").as_uri())
    assert page.locator("td em").inner_text() == "34"
    assert page.locator("table").count() == 2
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
