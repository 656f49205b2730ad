"""The output folder: replace what an earlier run wrote there, and nothing that a person did."""

import hashlib
import json
import shutil
import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from grader.grading.model.errors import GraderError
from grader.writing_files import unused, write_atomically

FORMAT = 1
OWN_FOLDER = ".wsgrade"
GRADES = "grades.csv"


def digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


@contextmanager
def locked(folder: Path) -> Iterator[None]:
    """SQLite's lock works on every platform, and is let go however this process ends."""
    (folder / OWN_FOLDER).mkdir(parents=True, exist_ok=True)
    with closing(sqlite3.connect(folder / OWN_FOLDER / "lock", timeout=0)) as database:
        try:
            database.execute("PRAGMA journal_mode = OFF")
            database.execute("BEGIN EXCLUSIVE")
        except sqlite3.OperationalError:
            raise GraderError(f"wsgrade class is already running in {folder}") from None
        yield


class Outputs:
    """Files are staged, then moved into place together. A ledger of hashes says which are ours."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.staging = folder / OWN_FOLDER / "staging"
        self.ledger = folder / OWN_FOLDER / "written.json"
        self.staged: list[str] = []
        self.written: dict[str, list[str]] = {}
        self.aliases: dict[str, int] = {}  # Each student's number while names are hidden.
        if self.ledger.exists():
            ledger = json.loads(self.ledger.read_bytes())
            if ledger["format"] != FORMAT:
                raise GraderError(f"{folder} was written by a newer wsgrade")
            self.written, self.aliases = ledger["files"], ledger.get("aliases", {})

    def is_foreign(self, name: str) -> bool:
        path = self.folder / name
        return path.exists() and digest(path) not in self.written.get(name, [])

    def refuse_to_overwrite(self, names: Iterable[str]) -> None:
        for name in names:
            if name not in self.written and self.is_foreign(name):
                advice = "rename it, or choose another --out"
                raise GraderError(f"{self.folder / name} was not written by wsgrade: {advice}")

    def left_over(self, names: Iterable[str]) -> list[str]:
        """Return the files of an earlier run that are still there, and are not among these."""
        return sorted(name for name in self.written.keys() - names if (self.folder / name).exists())

    def earlier(self, table: str) -> str:
        """Return a table as we last wrote it, even if someone has changed it since."""
        for name in (f"{OWN_FOLDER}/{table}", table):
            if name in self.written and (self.folder / name).exists() and not self.is_foreign(name):
                return (self.folder / name).read_text(encoding="utf-8-sig")
        return ""

    def place_for(self, name: str) -> Path:
        path = self.staging / name
        path.parent.mkdir(parents=True, exist_ok=True)
        self.staged.append(name)
        return path

    def stage(self, name: str, pieces: Iterable[bytes]) -> None:
        with self.place_for(name).open("wb") as file:
            file.writelines(pieces)

    def stage_table(self, table: str, content: bytes) -> None:
        """People open these in a spreadsheet, so the next run compares with a copy."""
        self.stage(table, [content])
        self.stage(f"{OWN_FOLDER}/{table}", [content])

    def save_ledger(self, files: dict[str, list[str]]) -> None:
        ledger = {"format": FORMAT, "files": files, "aliases": self.aliases}
        write_atomically(self.ledger, json.dumps(ledger).encode())

    def commit(self, remove_the_rest: bool) -> list[Path]:
        """Return where each file that a person had changed has been put."""
        self.refuse_to_overwrite(self.staged)
        changed = [self.folder / name for name in self.staged if self.is_foreign(name)]
        aside = [path.rename(unused(path, "{stem}-edited-{number}{suffix}")) for path in changed]
        new = {name: [digest(self.staging / name)] for name in self.staged}
        # If we are killed part-way, both the old and the new files must still be known as ours.
        self.save_ledger(self.written | {n: self.written.get(n, []) + new[n] for n in new})
        for name in self.staged:
            (self.folder / name).parent.mkdir(exist_ok=True)
            (self.staging / name).replace(self.folder / name)
        for name in self.left_over(self.staged):
            if remove_the_rest and not self.is_foreign(name):
                (self.folder / name).unlink()
        self.written = {name: self.written[name] for name in self.left_over(self.staged)} | new
        self.save_ledger(self.written)
        shutil.rmtree(self.staging)
        return aside
