"""The lab in examples/library, and others that have the instructor's tests."""

from support.helpers import files_in, new

LIBRARY = files_in("examples/library/solution")


RIGHT = LIBRARY["library.py"]


def made(tmp_path, files, *options):
    return tmp_path / "a", new(tmp_path / "a", files, *options)


USAGE = "import sys\nprint(int(sys.argv[1]) * 2 if sys.argv[1:] else 'usage: lab.py N')\n"


DOUBLE = "def double(n):\n    'Twice n.'\n    return 2 * n\n"
