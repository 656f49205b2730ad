import re
import subprocess
import sys

import pytest

from grader.authoring.folder import load
from grader.authoring.handout.finishing import finished

from support.handouts import handed_out
from support.helpers import write


@pytest.mark.slow
@pytest.mark.parametrize(
    ("example", "arguments"),
    [
        ("library/solution", []),
        ("change/solution", []),
        ("rainfall/solution", []),
        ("calculator/course", ["--starter", "starter"]),
    ],
)
def test_a_finished_starter_passes_check_pyz_and_runs_the_handouts_code(
    example, arguments, tmp_path
):
    desk = handed_out(f"examples/{example}", tmp_path, *arguments)
    assignment = load(str(tmp_path / "lab"))
    write(desk, finished(assignment, assignment.starter))
    for name in (name for name in assignment.files if not name.endswith(".py")):
        assert f"write `{name}`" in (desk / "handout.md").read_text()
        write(desk, {name: "My notes."})
    assert subprocess.run([sys.executable, "-S", "check.pyz"], cwd=desk).returncode == 0
    head = "".join(f"from {n[:-3]} import *\n" for n in assignment.code_files if n.endswith(".py"))
    for code in re.findall(r"(?s)```python\n(.*?)```", (desk / "handout.md").read_text()):
        code = re.sub(r"(.*)  # raises (\w+)", r"try: \1; assert False\nexcept \2: pass", code)
        if ">>>" not in code:
            assert subprocess.run([sys.executable, "-c", head + code], cwd=desk).returncode == 0
