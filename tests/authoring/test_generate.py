import pytest

from support import brute_force
from support.helpers import ROOT, refusal, write, wsgrade

STRAIGHT = brute_force.MOVES[:4]


def generated(out, *arguments):
    done = wsgrade("generate", "--out", out, *arguments)
    assert done.returncode == 0, done.stderr
    return cases_in(out)


def cases_in(folder):
    paths = sorted(folder.glob("*.in"))
    return [
        (path.read_text().split(), path.with_suffix(".out").read_text().splitlines())
        for path in paths
    ]


def square(tokens):
    size = round(len(tokens[0]) ** 0.5)
    return [tokens[0][i : i + size] for i in range(0, size * size, size)], tokens[1:]


@pytest.mark.parametrize(("seed", "size"), [(1, "10x10"), (2, "5x5"), (3, "30x30")])
def test_word_searches(tmp_path, seed, size):
    for tokens, answer in generated(tmp_path, "--seed", seed, "--size", size):
        rows, words = square(tokens)
        assert answer == brute_force.wordsearch(rows, words)
        assert max(len(brute_force.occurrences(rows, word)) for word in words) == 1


@pytest.mark.parametrize("size", ["14x11", "4x20"])
def test_word_grids(tmp_path, size):
    for tokens, answer in generated(tmp_path, "-a", "wordgrid", "--seed", 1, "--size", size):
        height = int(size.partition("x")[2])
        rows, words = tokens[1 : height + 1], tokens[height + 1 :]
        assert (tokens[0], answer) == (size, brute_force.wordgrid(rows, words))
        assert max(len(brute_force.occurrences(rows, word)) for word in words) == 1


def test_word_frames(tmp_path):
    for tokens, answer in generated(tmp_path, "-a", "wordframe", "--seed", 1, "--size", "12x9"):
        expected, number = [], 0
        while tokens:
            end, number = 10 + int(tokens[9]), number + 1
            rows, words, tokens = tokens[:9], tokens[10:end], tokens[end:]
            expected += brute_force.wordframe(rows, words, number)
            assert max(len(list(brute_force.frames(rows, word))) for word in words) == 1
        assert answer == expected


def traps(rows, words):
    """Yield what a case tests."""
    flat = {"FORWARD": "".join(rows), "DOWN": "".join(map("".join, zip(*rows)))}
    flat |= {"BACKWARD": flat["FORWARD"][::-1], "UP": flat["DOWN"][::-1]}
    for word in words:
        found = brute_force.occurrences(rows, word, STRAIGHT)
        for direction, path in found:
            yield from ((direction, "row", r) for r, _ in path if r in (0, 9))
            yield from ((direction, "column", c) for _, c in path if c in (0, 9))
        for direction, text in flat.items():
            if word in text and text.find(word) % 10 + len(word) > 10:
                yield direction, "ahead of the real one" if found else "across an edge"
        if not found and brute_force.occurrences(rows, word):
            yield "diagonal"
        if found and any(word in other for other in words if other != word):
            yield "inside another"
    yield "one word" if len(words) == 1 else "several words"


@pytest.mark.parametrize("seed", [None, *range(8)])
def test_hidden_cases_hold_every_trap(tmp_path, seed):
    folder = ROOT / "assignments/wordsearch/hidden" if seed is None else tmp_path
    cases = cases_in(folder) if seed is None else generated(folder, "--seed", seed)
    needed = {"diagonal", "inside another", "one word"}
    for direction, _, _ in STRAIGHT:
        needed |= {(direction, side, edge) for side in ("row", "column") for edge in (0, 9)}
        needed |= {(direction, "across an edge"), (direction, "ahead of the real one")}
    assert needed - {trap for tokens, _ in cases for trap in traps(*square(tokens))} == set()
    assert any(b"\r\n" in path.read_bytes() for path in folder.glob("*.in"))


def test_a_word_list_gives_the_same_however_it_is_saved(tmp_path):
    lists = {
        "lines.txt": "CAT\nDOG\nHORSE\nMOUSE\n",
        "commas.csv": '\ufeffcat, Dog,"horse"\r\n\r\nmouse,cat',
    }
    write(tmp_path, lists)
    one, other = (
        generated(tmp_path / name[0], "--seed", 5, "--words", tmp_path / name) for name in lists
    )
    assert one == other
    assert {word for tokens, _ in one for word in tokens[1:]} == {"CAT", "DOG", "HORSE", "MOUSE"}


def test_words_that_cannot_be_hidden_are_named(tmp_path):
    words = write(tmp_path, {"words": "My title\ncat, level, hippopotamus, r2d2"}) / "words"
    message = refusal("generate", "--out", tmp_path / "out", "--words", words)
    assert all(word in message for word in ("MY TITLE", "LEVEL", "HIPPOPOTAMUS", "R2D2"))
    assert "CAT" not in message
    assert not (tmp_path / "out").exists()


@pytest.mark.parametrize(
    ("size", "why"), [("10x8", "square"), ("ten", "10x10"), ("999x999", "100")]
)
def test_a_bad_size_is_refused(tmp_path, size, why):
    assert why in refusal("generate", "--out", tmp_path, "--size", size)


def test_generate_overwrites_nothing(tmp_path):
    write(tmp_path, {"02-across-edges.in": "mine"})
    assert "already there" in refusal("generate", "--out", tmp_path)
    assert [path.read_text() for path in tmp_path.iterdir()] == ["mine"]
