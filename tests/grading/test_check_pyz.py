import json
import subprocess
import zipfile

import pytest

from support.helpers import BARE_PYTHON, other_python, submission, write
from support.mistakes import THOROUGH


@pytest.mark.needs_tools
def test_check_pyz_runs_a_students_own_pytest_tests_where_it_can(term, tmp_path):
    asserts = THOROUGH.partition("\n\n")[2].replace("\n", "\n    ")
    write(tmp_path, submission(tests=f"from wordsearch import *\ndef test_all():\n    {asserts}"))

    def checked(*python):
        command = [*python, term / "handout/check.pyz", "--json"]
        return json.loads(subprocess.check_output(command, cwd=tmp_path))

    assert checked(*BARE_PYTHON)["groups"]["tests"] == {"score": 5, "max_score": 5}
    old = checked(other_python("3.9"), "-S")
    assert old["groups"]["tests"]["max_score"] == 0
    assert "The server will grade them" in old["notes"][0]


@pytest.mark.needs_tools
def test_check_pyz_can_start_on_a_python_that_is_too_old(term):
    """Before 3.8, Python cannot run a zip that has a comment. Nor may its first file be too new."""
    with zipfile.ZipFile(term / "handout/check.pyz") as archive:
        assert archive.comment == b""
        main = archive.read("__main__.py").decode()
    pretending = f"import sys\nsys.version_info = (3, 6, 0)\n{main}"
    done = subprocess.run([other_python("3.9"), "-c", pretending], capture_output=True, text=True)
    assert done.stderr == "check.pyz needs Python 3.9 or newer, and this is 3.6\n"
