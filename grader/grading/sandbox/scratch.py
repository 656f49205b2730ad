"""Measure and clear the folder that student code works in."""

from __future__ import annotations

import os
from contextlib import suppress

MOST_FILES = 200
MOST_LISTED = 2000
LONG_AGO = 1_000_000_000


def scratch_size(most: int) -> tuple[int, int]:
    """Return the number of files in the work folder and their bytes, or enough to be too many."""
    count = size = 0
    folders = ["."]
    while folders and count <= 2 * most:
        for entry in os.scandir(folders.pop()):
            count += 1
            size += entry.stat(follow_symlinks=False).st_size
            if entry.is_dir(follow_symlinks=False):
                folders.append(entry.path)
    return count, size


def scratch_state() -> dict[str, tuple[int, int]]:
    """Return what differs once a file in the work folder has been made, changed or removed."""
    state, folders = {}, [""]
    for folder in folders:
        for entry in os.scandir(folder or "."):
            about = entry.stat(follow_symlinks=False)
            state[folder + entry.name] = about.st_size, about.st_mtime_ns
            if entry.is_dir(follow_symlinks=False) and len(state) < MOST_LISTED:
                folders.append(f"{folder}{entry.name}/")
    return state


def empty_folder(folder: str) -> None:
    """Remove what a run left, whatever permissions it gave it and however deep it went."""
    os.chmod(folder, 0o700)
    while entries := list(os.scandir(folder)):
        for entry in entries:
            if not entry.is_dir(follow_symlinks=False):
                os.unlink(entry.path)
                continue
            os.chmod(entry.path, 0o700)
            for inner in os.scandir(entry.path):
                if inner.is_dir(follow_symlinks=False):
                    os.chmod(inner.path, 0o700)
                os.rename(inner.path, os.path.join(folder, os.urandom(8).hex()))
            os.rmdir(entry.path)


def remove_folder(folder: str) -> None:
    empty_folder(folder)
    os.rmdir(folder)


def place(files: dict[str, bytes]) -> None:
    """Each is dated long ago, so that writing to it shows, however soon and whatever is written."""
    for name, content in files.items():
        with suppress(FileExistsError, IsADirectoryError, NotADirectoryError):  # Ours has the name.
            if "/" in name:
                os.makedirs(os.path.dirname(name), exist_ok=True)
            with open(name, "wb") as file:
                file.write(content)
            os.utime(name, (LONG_AGO, LONG_AGO))


class WorkFolder:
    """Puts the folder back as it was when this was made."""

    def __init__(self, files: dict[str, bytes]) -> None:
        self.files = files
        self.path = os.getcwd()
        self.state = scratch_state()

    def restore(self, changed: dict[str, bytes] | None = None) -> None:
        """Any `changed` files take the place of those that it started with, from now on."""
        if os.getcwd() != self.path:
            os.chdir(self.path)
        if changed or scratch_state() != self.state:
            self.files = self.files | (changed or {})
            empty_folder(".")
            place(self.files)
            self.state = scratch_state()

    def written(self) -> list[tuple[str, bytes]]:
        if os.getcwd() != self.path:
            os.chdir(self.path)
        files = []
        for name, stamp in sorted(scratch_state().items()):
            if stamp != self.state.get(name) and os.path.isfile(name):
                with suppress(OSError), open(name, "rb") as file:
                    files.append((name, file.read()))
        return files
