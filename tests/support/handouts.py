"""Make a lab's handout, and read it."""

import shutil

from support.helpers import ROOT, new, new_from, wsgrade


def handed_out(files, tmp_path, *arguments):
    """Return the folder into which a lab's handout has been unpacked."""
    if isinstance(files, str):
        new_from(tmp_path / "lab", ROOT / files, *arguments)
    else:
        new(tmp_path / "lab", files)
    assert wsgrade("handout", "-a", tmp_path / "lab", "--out", tmp_path / "h.zip").returncode == 0
    shutil.unpack_archive(tmp_path / "h.zip", tmp_path / "desk")
    return tmp_path / "desk"


def page_of(files, tmp_path):
    return (handed_out(files, tmp_path) / "handout.md").read_text()
