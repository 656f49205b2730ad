import subprocess

from support.helpers import BARE_PYTHON, ROOT


def test_with_nothing_installed_a_lab_gets_one_line_and_no_grade(tmp_path):
    command = [*BARE_PYTHON, "-m", "grader", "check", "examples/library/student"]
    lab = ["-a", ROOT / "tests/stored/96a8496/shop"]
    done = subprocess.run([*command, *lab], cwd=ROOT, capture_output=True, text=True)
    assert (done.returncode, done.stdout) == (2, "")
    assert (
        done.stderr == "wsgrade: this command needs tomlkit: install the kit with `pip install .`\n"
    )
