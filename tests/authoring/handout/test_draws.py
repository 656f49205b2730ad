from support.handouts import page_of

ROLLS = """import random
def roll():
    return random.randint(1, 6)
for _ in range(int(input())):
    print(random.choice("HT"), roll())
"""


def test_an_order_of_draws_is_stated_if_every_run_has_it(tmp_path):
    page = page_of({"lab.py": ROLLS, "a.in": "1", "b.in": "3"}, tmp_path)
    assert "in this order**: `random.choice('HT')`, then `random.randint(1, 6)`" in page


def test_no_order_of_draws_is_stated_if_runs_differ(tmp_path):
    page = page_of("tests/cases/handout/order-of-draws", tmp_path)
    assert "in this order" not in page and ", then" not in page
    assert "The example draws `random.randint(1, 6)` 2 times" in page
