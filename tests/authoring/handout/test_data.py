import pytest

from support.handouts import page_of

FRUIT = {"a.in": "apple", "b.in": "plum", "c.in": "pear", "d.in": "fig"}


IN_A_FUNCTION = """def main():
    costs = dict(apple=3, plum=17, pear=5, fig=41)
    fee = 25
    print(costs[input()] + fee)
main()
"""


AS_IFS = """fruit = input()
if fruit == "apple":
    cost = 3
elif fruit == "plum":
    cost = 17
elif fruit == "pear":
    cost = 5
else:
    cost = 41
print(cost)
"""


@pytest.mark.slow(quick=2)
@pytest.mark.parametrize(
    ("files", "told"),
    [
        ("tests/cases/handout/price-table", ["'plum': 17", "'fig': 41"]),
        (FRUIT | {"shop.py": IN_A_FUNCTION}, ["plum=17", "fee = 25"]),
        (
            FRUIT | {"shop.py": AS_IFS},
            ["cost = 17  # when fruit == 'plum'", "cost = 41  # otherwise"],
        ),
        (FRUIT | {"shop.py": "print({'fig': 41, 'plum': 17}.get(input(), 3))"}, ["'fig': 41"]),
    ],
)
def test_data_that_hidden_checks_need_is_in_the_handout(files, told, tmp_path):
    page = page_of(files, tmp_path)
    assert [text for text in told if text not in page] == []


def test_data_that_no_check_needs_is_not(tmp_path):
    program = 'def top(xs):\n    return max(xs)\nif __name__ == "__main__":\n    xs = [31313, 5]\n'
    tests = "assert top([2, 3]) == 3\nassert top([31313, 5]) == 31313\n"
    assert "31313" not in page_of({"lab.py": program, "tests.py": tests}, tmp_path)
