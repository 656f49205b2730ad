import pytest

from support.helpers import change, codes, grade, refusal, scores
from support.small_labs import CHANGE


def test_weak_tests_let_mutants_through(making_change):
    weak = "from coins import *\n" + "".join(
        f"assert count_coins({n}) == {{'pennies': {n}}}\nassert to_cents('{n}') == {n}00\n"
        for n in (2, 3, 4)
    )
    result = grade(CHANGE | {"tests.py": weak}, making_change)
    assert codes(result) == ["weak-tests"]
    assert 5 <= scores(result)["tests"] < 15


@pytest.mark.parametrize(
    ("bug", "why"),
    [
        ("class reverse_string: pass", "must define reverse_string"),
        ("if correct:\n    def reverse_string(s): return s", "must define reverse_string"),
        ('"""\ndef reverse_string(s): return s\n"""', "must define reverse_string"),
        ("def reverse_string(s) return s", "does not compile"),
    ],
)
def test_a_bug_must_be_a_plain_definition_of_its_function(project2, bug, why):
    with (project2 / "bugs.toml").open("a") as bugs:
        bugs.write(f"[[bug]]\nfunction = 'reverse_string'\nhint = 'odd'\ncode = '''\n{bug}\n'''\n")
    assert why in refusal("verify", "-a", project2)


def test_a_bug_that_does_not_compile_is_named(project2):
    change(project2 / "bugs.toml", "correct(words, 0, *rest)", "correct(words, 0, *rest")
    assert "(parse_word: a word other than the first) does not compile" in refusal(
        "verify", "-a", project2
    )
