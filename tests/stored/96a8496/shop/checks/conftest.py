import pytest
from shop import Basket


@pytest.fixture
def basket():
    return Basket()
