import pandas as pd
import pytest
import trips

def test_load(table):
    assert len(table) == 4

def test_mean_by_station(table):
    expected = pd.Series({"Gym": 8.0, "Library": 21.0, "Pier": 45.0})
    pd.testing.assert_series_equal(trips.mean_by_station(table), expected, check_names=False)

def test_spread(table):
    assert trips.spread(table) == pytest.approx(14.8050, abs=1e-2)

def test_chart(table, tmp_path):
    axes = trips.chart(table, tmp_path / "c.png")
    assert (tmp_path / "c.png").stat().st_size > 1000
    assert axes.get_title() == "Mean minutes"
