"""Gradescope's export: who made each submission, and when."""

import re
from collections.abc import Iterator
from datetime import datetime
from typing import NamedTuple

import yaml

from grader.course.flags import NO_TIME
from grader.course.gradebook import Handin
from grader.grading.model.errors import GraderError
from grader.grading.source.archives import Entry

METADATA = "submission_metadata.yml"
# The base loaders build only text, lists and maps, so an ID such as 00123 stays as it is.
LOADER = getattr(yaml, "CBaseLoader", yaml.BaseLoader)


GRADESCOPE = re.compile(r"(?P<id>submission_\d+)/(?P<file>.*)", re.S)


def blocks(text: str) -> Iterator[str]:
    """Yield each submission's part. The file holds every past result, so it can be huge."""
    starts = [found.start() for found in re.finditer(r"(?m)^[\"']?submission_\d+", text)]
    for start, end in zip(starts, [*starts[1:], len(text)]):
        # Exports have been seen with YAML's end-of-document mark in the middle.
        yield re.sub(r"(?m)^(\.\.\.|---)\s*$", "", text[start:end])


class Submitted(NamedTuple):
    members: list[tuple[str, str]]  # Each one's name and ID.
    when: datetime | None


def moment(text: str) -> datetime | None:
    """Ruby writes `2023-12-02 02:52:07.938335000 Z`. A time with no zone is no true time."""
    try:
        parsed = datetime.fromisoformat(re.sub(r" (Z|[-+]\d\d:?\d\d)$", r"\1", text))
    except ValueError:
        return None
    return parsed if parsed.tzinfo else None


def name_and_id(person: dict[str, object]) -> tuple[str, str]:
    return str(person.get(":name", "")), str(person.get(":sid") or person.get(":email", ""))


def read_metadata(content: bytes) -> dict[str, Submitted]:
    submissions = {}
    try:
        for block in blocks(content.decode("utf-8-sig")):
            for key, about in yaml.load(block, LOADER).items():
                members = list(map(name_and_id, about[":submitters"]))
                submissions[key] = Submitted(members, moment(str(about.get(":created_at", ""))))
    except (yaml.YAMLError, UnicodeDecodeError, KeyError, TypeError, AttributeError) as error:
        problem = " ".join(str(error).split())
        raise GraderError(f"{METADATA} is not as Gradescope writes it: {problem}") from None
    if not submissions:
        raise GraderError(f"{METADATA} names no submissions: it should be UTF-8, as exported")
    return submissions


def gradescope(entries: list[Entry]) -> list[Handin]:
    metadata = next((entry for entry in entries if entry.name == METADATA), None)
    about = read_metadata(metadata.read()) if metadata else {}
    files: dict[str, list[Entry]] = {key: [] for key in about}
    for entry in entries:
        if parts := GRADESCOPE.fullmatch(entry.name):
            own = files.setdefault(parts["id"], [])
            if parts["file"]:
                own.append(entry.called(parts["file"]))
    handins = []
    for key, own in files.items():
        members, submitted = about.get(key, ([], None))
        doubts = [] if submitted or not metadata else [NO_TIME]
        for name, sid in members or [(key, key)]:
            handins.append(
                Handin(name or key, sid or key, False, own, [], submitted, doubts=doubts)
            )
    return handins
