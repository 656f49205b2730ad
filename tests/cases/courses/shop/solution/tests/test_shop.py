from shop.prices import with_tax
from .helpers import cart_of
def test_with_tax():
    assert with_tax(100) == 110
    assert with_tax(19) == 20
def test_total():
    assert cart_of(100, 200).total() == 330
    assert cart_of().total() == 0
