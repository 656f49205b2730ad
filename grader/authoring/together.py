"""Change several files of a folder as one, even if the process is killed on the way."""

import json
import os
import shutil
import tempfile
from collections.abc import Mapping
from pathlib import Path

READY = ".wsgrade-changes"  # Once a folder has this, all that is in it is as good as written.


def write_together(folder: Path, files: Mapping[Path, bytes | None]) -> None:
    """Build the changes aside, and make them due by one rename. None removes a file."""
    if not files:
        return
    with tempfile.TemporaryDirectory(prefix=".wsgrade-", dir=folder) as aside:
        changes = Path(aside, READY)
        changes.mkdir()
        plan = []
        for number, (path, content) in enumerate(files.items()):
            plan.append([os.path.relpath(path, folder), content is not None])
            (changes / str(number)).write_bytes(content or b"")
        (changes / "plan").write_text(json.dumps(plan))
        try:
            changes.rename(folder / READY)
            finish_writing(folder)
        finally:
            finish_writing(folder)  # After Ctrl-C too.


def finish_writing(folder: Path) -> None:
    changes = folder / READY
    if not changes.is_dir():
        return
    plan = json.loads((changes / "plan").read_text()) if (changes / "plan").exists() else []
    for number, (name, stays) in enumerate(plan):
        if not stays:
            (folder / name).unlink(missing_ok=True)
        elif (changes / str(number)).exists():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            os.replace(changes / str(number), folder / name)
    shutil.rmtree(changes)
