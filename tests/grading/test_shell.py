import shlex

from hypothesis import given
from hypothesis import strategies as st

from grader.grading.shell import command_line


@given(st.lists(st.text(st.sampled_from("a '\"$\\>%*"), max_size=5), max_size=3))
def test_a_command_means_the_same_as_typed(words):
    assert shlex.split(command_line(words)) == words
    assert not command_line(words, windows=True).startswith("'")
    if not set("".join(words)) & set('"$\\%'):
        assert command_line(words) == command_line(words, windows=True)
