import unittest

import pytest
from shop import Basket, price


def test_price():
    assert price(2) == 4
    assert price(4) == 8
    assert price(6) == 10


@pytest.mark.parametrize("each", [1, 7])
@pytest.mark.parametrize("count, paid", [(3, 3), (9, 8), (15, 12)])
def test_price_rows(count, paid, each):
    assert price(count, each) == paid * each


def test_add(basket):
    basket.add("jam")
    assert basket.items == ["jam"]


class Baskets(unittest.TestCase):
    def test_add_twice(self):
        basket = Basket()
        basket.add("oats")
        basket.add("oats")
        self.assertEqual(basket.items, ["oats"])

    def test_add_two(self):
        basket = Basket()
        basket.add("rye")
        basket.add("figs")
        self.assertCountEqual(basket.items, ["figs", "rye"])


unittest.main()
