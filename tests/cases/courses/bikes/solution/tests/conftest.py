import pytest
from trips import load

@pytest.fixture
def table():
    return load("data/trips.csv")
