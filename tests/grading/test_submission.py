import pytest

from support.helpers import ROOT, check, codes, write, zip_of
from support.mistakes import SOLUTIONS, THOROUGH

PROGRAM = SOLUTIONS["find"]


@pytest.mark.parametrize(
    "files",
    [
        {"wordsearch-1.py": PROGRAM, "wstests-1.py": THOROUGH},
        {
            "p2/WordSearch.py": PROGRAM,
            "p2/WSTests.py": THOROUGH.replace("wordsearch", "WordSearch"),
        },
        {"project2.py": PROGRAM, "my tests.py": THOROUGH, "notes.txt": "hello"},
        {
            "wordsearch.py": PROGRAM,
            "wstests.py": THOROUGH,
            "old/wordsearch.py": "x",
            "wordsearch2.py": "x",
        },
        {
            "p2.zip": zip_of(
                {
                    "p2/wordsearch.py": PROGRAM,
                    "p2/wstests.py": THOROUGH,
                    "__MACOSX/p2/._wordsearch.py": "\0",
                }
            )
        },
        {"p2.zip": zip_of({"../../wordsearch.py": PROGRAM, "/wstests.py": THOROUGH})},
    ],
)
def test_one_candidate_is_found(tmp_path, files):
    result = check(write(tmp_path / "work", files))
    assert (result["score"], result["findings"]) == (100, [])
    assert [path.name for path in tmp_path.iterdir()] == ["work"]


@pytest.mark.parametrize(
    ("files", "words"),
    [
        ({}, "No files"),
        ({"essay.docx": "x"}, "essay.docx"),
        (
            {"wordsearch-1.py": PROGRAM, "wordsearch-2.py": PROGRAM + "#"},
            "wordsearch-1.py and wordsearch-2.py",
        ),
        ({"p2.zip": "not a zip"}, "p2.zip is damaged"),
        ({"wordsearch.py": PROGRAM, "film.mov": bytes(51 << 20)}, "limit of 50 MB"),
        (
            {"a.zip": zip_of({"b.zip": zip_of({"c.zip": zip_of({"d.zip": zip_of({})})})})},
            "limit of 3 zips",
        ),
        ({"wordsearch.py": "#" * 200_001}, "200 KB"),
        ({"p2.zip": zip_of({"wordsearch.py": b"#" * (51 << 20)})}, "50 MB"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_otherwise_the_message_says_what_was_there(tmp_path, files, words):
    result = check(write(tmp_path, files))
    assert (result["score"], result["max_score"], codes(result)) == (0, 100, ["missing-file"])
    assert words in result["findings"][0]["message"]


def test_a_link_to_the_solution_is_not_followed(tmp_path):
    (tmp_path / "wordsearch.py").symlink_to(ROOT / "wordsearch.py")
    assert check(tmp_path)["score"] == 0
