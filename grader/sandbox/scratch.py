"""Measure and clear the folder that student code works in."""

from __future__ import annotations

import os

MOST_FILES = 200


def scratch_size() -> tuple[int, int]:
    """Return the number of files in the work folder and their bytes, or enough to be too many."""
    count = size = 0
    folders = ["."]
    while folders and count <= 2 * MOST_FILES:
        for entry in os.scandir(folders.pop()):
            count += 1
            size += entry.stat(follow_symlinks=False).st_size
            if entry.is_dir(follow_symlinks=False):
                folders.append(entry.path)
    return count, size


def scratch_state() -> list[tuple[str, int, int]]:
    """Return what differs once a file in the work folder has been made, changed or removed."""
    return sorted((e.name, e.stat().st_size, e.stat().st_mtime_ns) for e in os.scandir("."))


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
