import pytest

from grader.authoring.folder import load

from support.helpers import ROOT, change, refusal, write, wsgrade


def hidden(path):
    return {file.name: file.read_bytes() for file in (path / "hidden").iterdir()}


@pytest.mark.slow
@pytest.mark.parametrize("name", ["wordsearch", "wordgrid", "wordframe"])
def test_new_assignments_verify(tmp_path, name):
    assert wsgrade("new", tmp_path / "a", "-a", name).returncode == 0
    done = wsgrade("gradescope", "-a", tmp_path / "a", "--out", tmp_path / "a.zip")
    for function in load(str(tmp_path / "a")).functions:
        assert 2 * sum(call.hidden for call in function.calls) >= len(function.calls)
    assert done.returncode == 0, done.stdout + (tmp_path / "a/assignment.toml").read_text()
    assert not set(hidden(tmp_path / "a").values()) & set(
        hidden(ROOT / "assignments" / name).values()
    )


def test_the_recorded_seed_makes_the_same_cases_again(term, tmp_path):
    assert "\nseed = 86753091 " in (term / "p2/assignment.toml").read_text()
    wsgrade("generate", "--out", tmp_path / "hidden", "--seed", 86753091, process=True)
    assert hidden(tmp_path) == hidden(term / "p2")


def test_new_never_overwrites(tmp_path):
    write(tmp_path, {"handout.md": "mine"})
    assert "never overwrites" in refusal("new", tmp_path)
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [
        ("handout.md", "mine")
    ]


def test_a_copy_keeps_the_hidden_checks_that_were_written_by_hand(project2, tmp_path):
    write(
        project2,
        {
            "hidden/mine.in": "ABCD\nAB\n",
            "hidden/mine.out": "AB\nCD\n\nAB: (FORWARD) row: 0 column: 0\n",
        },
    )
    change(project2 / "assignment.toml", 'returns = "ELZZUP"', 'returns = "ELZZUP", hidden = true')
    change(project2 / "assignment.toml", '"PUZZLE"', '"MINE"')
    change(project2 / "assignment.toml", '"ELZZUP"', '"ENIM"')
    wsgrade("new", tmp_path / "next", "-a", project2)
    assert set(hidden(tmp_path / "next").items()) & set(hidden(project2).items()) == {
        (name, (project2 / "hidden" / name).read_bytes()) for name in ("mine.in", "mine.out")
    }
    assert '"ENIM", hidden = true' in (tmp_path / "next/assignment.toml").read_text()
