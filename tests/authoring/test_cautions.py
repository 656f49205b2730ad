from support.helpers import new, wsgrade


def test_verify_points_out_floats_that_are_compared_exactly(tmp_path):
    files = {"lab.py": "def third(x):\n    return x / 3\n"}
    new(tmp_path / "a", files | {"tests.py": "assert third(1) == 0.3333333333333333\n"})
    assert "float" in wsgrade("verify", "-a", tmp_path / "a").stdout
