import pytest

from grader.authoring.folder import load

from support.helpers import ROOT, change, wsgrade


@pytest.mark.slow
def test_rewrite_follows_the_files_and_the_status_of_the_solution(tmp_path):
    folder = tmp_path / "a"
    assert wsgrade("new", folder, "--from", ROOT / "examples/rainfall/solution").returncode == 0
    change(folder / "solution/rainfall.py", '"report.txt"', '"totals.txt"')
    change(folder / "solution/rainfall.py", "exit(1)", "exit(3)")
    assert wsgrade("verify", "-a", folder).returncode == 1
    assert wsgrade("verify", "-a", folder, "--rewrite").returncode == 0
    assert wsgrade("new", tmp_path / "copy", "-a", folder).returncode == 0
    cases = load(str(tmp_path / "copy")).cases
    assert [(list(c.written), c.status) for c in cases] == [
        (["totals.txt"], 0),
        ([], 3),
        (["totals.txt"], 0),
    ]
