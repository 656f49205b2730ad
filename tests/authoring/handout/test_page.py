import shutil
import zipfile

from support.helpers import ROOT, change, new, write, wsgrade
from support.in_browser import fits


def test_the_handout_shows_its_picture_and_fits_the_page(page, term):
    page.goto((term / "handout/handout.html").as_uri())
    assert page.locator("td em").inner_text() == "34"
    assert page.locator("table").count() == 2
    assert fits(page)


ADDED = """
![the class](class-page.png)

<!-- a note for staff -->

| rule | why |
| --- | --- |
| {sentence} | it is *important* |

Write `f"{{{{word}}}}"` for braces.
""".format(sentence="A whole sentence in the first column. " * 8)


def test_an_instructors_own_markdown_comes_through(page, brief, tmp_path):
    folder = shutil.copytree(brief, tmp_path / "own")
    shutil.copy(ROOT / "docs/class-page.png", folder)
    write(folder, {"handout.md": (folder / "handout.md").read_text() + ADDED})
    change(folder / "assignment.toml", "Return the string backwards.", "Like __str__ or a*b*c.")
    change(folder / "assignment.toml", "asserts_per_function = 3", "asserts_per_function = 1")
    shutil.copytree(ROOT / "assignments/wordsearch/hidden", folder / "hidden", dirs_exist_ok=True)
    done = wsgrade("handout", "-a", folder, "--out", tmp_path / "handout.zip")
    assert done.returncode == 0, done.stdout + done.stderr
    with zipfile.ZipFile(tmp_path / "handout.zip") as archive:
        archive.extractall(tmp_path)
    page.goto((tmp_path / "handout.html").as_uri())
    text = page.inner_text("body")
    assert page.locator("img").evaluate("picture => picture.naturalWidth") > 0
    assert fits(page)
    assert all(kept in text for kept in ('f"{{word}}"', "Like __str__ or a*b*c."))
    assert "1 different asserts" not in text
    assert "for staff" not in text + (tmp_path / "handout.md").read_text()
    stressed = page.locator("td em", has_text="important")
    assert stressed.evaluate("e => getComputedStyle(e).backgroundColor") == "rgba(0, 0, 0, 0)"


OWN_HANDOUT = """\
# An old title

One<br>two. Type <name> here. <img src="class-page.png" width=200 onerror="alert(1)">

| {row} |
| {rule} |

## Rules

Work alone.

## Hints

None.
""".format(row=" | ".join(["Wideheading"] * 12), rule=" | ".join(["---"] * 12))


def test_the_handout_follows_the_settings_and_keeps_simple_html(page, tmp_path):
    files = {"lab.py": "print(input())\n", "a.in": "1\n", "b.in": "2\n", "handout.md": OWN_HANDOUT}
    new(tmp_path / "a", files | {"class-page.png": (ROOT / "docs/class-page.png").read_bytes()})
    change(tmp_path / "a/assignment.toml", "An old title", "Echo")
    change(
        tmp_path / "a/assignment.toml",
        "[gradescope]",
        "[late]\ndue = 2027-01-15T23:59:00-08:00\n[gradescope]",
    )
    assert wsgrade("handout", "-a", tmp_path / "a", "--out", tmp_path / "h.zip").returncode == 0
    shutil.unpack_archive(tmp_path / "h.zip", tmp_path)
    page.set_viewport_size({"width": 390, "height": 800})
    page.goto((tmp_path / "handout.html").as_uri())
    text = page.inner_text("body")
    assert text.startswith("Echo\n\nDue on Friday 15 January 2027, at 23:59 (UTC-08:00).")
    assert "One\ntwo. Type <name> here." in text
    assert page.locator("h2").all_inner_texts().count("Rules") == 1
    assert text.index("Work alone.") < text.index("Each run gets") < text.index("Hints")
    assert page.locator("img").evaluate("picture => picture.naturalWidth") > 0
    assert fits(page)


AWKWARD_HANDOUT = """\
Read [the notes](notes.pdf), and not [the answer](solution/lab.py).

![a figure](fig(1).png)

# Part 1

    total = {{{{total}}}}

| {row} |
| {rule} |
| {cells} |
""".format(
    row=" | ".join("abcdefghi"),
    rule=" | ".join("-" * 9),
    cells=" | ".join(["`a_long_function_name`"] * 9),
)


DOCUMENTED = '''def half(n):
    """Return half of ``n_n_n``.

    Args:
        n: a number
    Returns:
        its half
    """
    return n / 2
'''


def test_a_handout_loses_nothing_on_screen_or_on_paper(page, tmp_path):
    files = {"lab.py": DOCUMENTED, "tests.py": "assert half(1) == 0.5\n"}
    new(folder := tmp_path / "a", files | {"handout.md": "# Lab 3: __init__ and __str__\n"})
    picture = (ROOT / "docs/class-page.png").read_bytes()
    write(folder, {"handout.md": AWKWARD_HANDOUT, "notes.pdf": "notes", "fig(1).png": picture})
    done = wsgrade("handout", "-a", folder, "--out", tmp_path / "h.zip")
    assert (done.returncode, "links to solution/lab.py" in done.stderr) == (0, True)
    shutil.unpack_archive(tmp_path / "h.zip", tmp_path / "h")
    assert ((tmp_path / "h/notes.pdf").exists(), (tmp_path / "h/solution").exists()) == (
        True,
        False,
    )
    page.goto((tmp_path / "h/handout.html").as_uri())
    assert page.locator("h1").all_inner_texts() == ["Lab 3: __init__ and __str__", "Part 1"]
    text = page.inner_text("body")
    assert "total = {{total}}" in text and "half of n_n_n." in text
    assert "Args:\n    n: a number\nReturns:\n    its half" in text
    assert page.locator("img").evaluate("picture => picture.naturalWidth") > 0
    page.set_viewport_size({"width": 700, "height": 900})  # A sheet of A4, less its margins.
    page.emulate_media(media="print")
    assert fits(page)
    assert page.locator("td code").first.evaluate("code => code.getClientRects().length") == 1


def test_every_space_in_a_handout_is_there_and_is_copied(page, tmp_path):
    source, lab = ROOT / "tests/cases/handout/spaces", tmp_path / "lab"
    assert wsgrade("new", lab, "--from", source).returncode == 0
    assert wsgrade("handout", "-a", lab, "--out", tmp_path / "h.zip").returncode == 0
    shutil.unpack_archive(tmp_path / "h.zip", tmp_path / "h")
    page.goto((tmp_path / "h/handout.html").as_uri())
    page.set_viewport_size({"width": 360, "height": 700})
    copied = page.evaluate("getSelection().selectAllChildren(document.body), `${getSelection()}`")
    for text in ('"Item:   "', '"tea          2.50"', '"  ** free  gift **"', "  *\n ***\n*****"):
        assert text in copied
    assert "Parameters\n----------\nprice : float" in copied
    assert "Parameters" not in page.locator("h1, h2").all_inner_texts()
