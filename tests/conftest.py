import zipfile

import pytest
from helpers import wsgrade
from hypothesis import settings

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, max_examples=200
)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def term(tmp_path_factory):
    """An instructor's folder with its two zips, each also unpacked. Tests must not change it."""
    home = tmp_path_factory.mktemp("term")
    assert wsgrade("new", home / "p2", "--seed", 86753091).returncode == 0
    for command in ("handout", "gradescope"):
        assert wsgrade(command, "-a", home / "p2", "--out", home / f"{command}.zip").returncode == 0
        with zipfile.ZipFile(home / f"{command}.zip") as archive:
            archive.extractall(home / command)
    return home
