import pytest

from support.helpers import LINUX_ONLY, as_process, new


@LINUX_ONLY
@pytest.mark.parametrize("version", ["1", "2"])
def test_own_files_can_be_renamed_and_truncated_on_an_older_kernel(version, tmp_path):
    program = (
        "import os, pathlib\nos.makedirs('a/b')\nopen('a/b/f', 'w').write(input())\n"
        "os.rename('a/b', 'b')\npathlib.Path('b/f').replace('g')\nos.truncate('g', 2)\n"
        "print(open('g').read(), os.listdir('a'), os.listdir('b'))\n"
    )
    new(tmp_path / "a", {"lab.py": program, "a.in": "hello\n"})
    done = as_process(
        "check", tmp_path / "a/solution", "-a", tmp_path / "a", WSGRADE_LANDLOCK=version
    )
    assert done.returncode == 0, done.stdout
