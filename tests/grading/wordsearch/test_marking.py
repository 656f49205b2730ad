import pytest
from hypothesis import given
from hypothesis import strategies as st

from grader.grading.wordsearch.diagnosis import diagnose

from support.helpers import ROOT
from support.puzzles import verdict_on


@pytest.mark.parametrize(
    ("kind", "name"), [("wordsearch", "test3"), ("wordgrid", "grid2"), ("wordframe", "frame3")]
)
@given(data=st.data())
def test_any_damage_to_the_output_is_noticed_and_explained(kind, name, data):
    given, expected = (
        (ROOT / f"tests_in/{name}.in").read_text(),
        (ROOT / f"tests_out/{name}.out").read_text(),
    )
    start = data.draw(st.integers(0, len(expected)))
    end = start + data.draw(st.integers(0, 60))
    actual = (
        expected[:start] + data.draw(st.text("AZ (:)-09.\n\t\x1bé²", max_size=8)) + expected[end:]
    )
    comparison = verdict_on(kind, given, expected, actual)
    denied = any(framed.denial for framed in comparison.evidence.framed)
    assert comparison.same == comparison.exact == (actual == expected)
    assert 0 <= comparison.credit <= 1
    assert bool([*comparison.flaws, *diagnose(comparison.evidence.lookups)] or denied) == (
        actual != expected
    )
