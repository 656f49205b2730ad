"""The output folder: replace what an earlier run wrote there, and nothing that a person did."""

from __future__ import annotations

import hashlib
import json
import shutil
from collections.abc import Iterable
from pathlib import Path

from grader.grading.errors import GraderError
from grader.grading.files import write_atomically

FORMAT = 1
OWN_FOLDER = ".wsgrade"


def digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


class Outputs:
    """Files are staged, then moved into place together. A ledger of hashes says which are ours."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.staging = folder / OWN_FOLDER / "staging"
        self.ledger = folder / OWN_FOLDER / "written.json"
        self.staged: dict[str, str] = {}
        self.written: dict[str, list[str]] = {}
        if self.ledger.exists():
            ledger = json.loads(self.ledger.read_bytes())
            if ledger["format"] != FORMAT:
                raise GraderError(f"{folder} was written by a newer wsgrade")
            self.written = ledger["files"]

    def is_foreign(self, name: str) -> bool:
        path = self.folder / name
        return path.exists() and digest(path) not in [
            *self.written.get(name, []),
            self.staged.get(name),
        ]

    def refuse_to_overwrite(self, names: Iterable[str]) -> None:
        for name in filter(self.is_foreign, names):
            path = self.folder / name
            raise GraderError(
                f"{path} is not as wsgrade wrote it: rename it, or choose another --out"
            )

    def stage(self, name: str, pieces: Iterable[bytes]) -> None:
        path = self.staging / name
        path.parent.mkdir(parents=True, exist_ok=True)
        with path.open("wb") as file:
            file.writelines(pieces)
        self.staged[name] = digest(path)

    def save_ledger(self, files: dict[str, list[str]]) -> None:
        write_atomically(self.ledger, json.dumps({"format": FORMAT, "files": files}).encode())

    def commit(self) -> None:
        self.refuse_to_overwrite(self.staged)
        # If we are killed part-way, both the old and the new files must still be known as ours.
        both = {name: [*self.written.get(name, []), new] for name, new in self.staged.items()}
        self.save_ledger(self.written | both)
        for name in self.staged:
            (self.folder / name).parent.mkdir(exist_ok=True)
            (self.staging / name).replace(self.folder / name)
        for name in self.written.keys() - self.staged.keys():
            if not self.is_foreign(name):
                (self.folder / name).unlink(missing_ok=True)
        self.save_ledger({name: [new] for name, new in self.staged.items()})
        shutil.rmtree(self.staging)
