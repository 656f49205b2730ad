from hypothesis import given
from hypothesis import strategies as st

from grader.grading.score.lines import align


@given(st.lists(st.integers(0, 3), max_size=9), st.lists(st.integers(0, 3), max_size=9))
def test_the_alignment_is_a_longest_one(expected, actual):
    table = [[0] * (len(actual) + 1) for _ in range(len(expected) + 1)]
    for i, want in enumerate(expected):
        for j, got in enumerate(actual):
            table[i + 1][j + 1] = (
                table[i][j] + 1 if want == got else max(table[i][j + 1], table[i + 1][j])
            )
    pairs = align(expected, actual)
    assert len(pairs) == table[-1][-1]
    assert all(expected[i] == actual[j] for i, j in pairs)
    assert all(a[0] < b[0] and a[1] < b[1] for a, b in zip(pairs, pairs[1:]))
