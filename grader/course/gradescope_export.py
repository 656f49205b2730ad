"""Who made each submission in a Gradescope export."""

from __future__ import annotations

import re
from collections.abc import Iterator

import yaml

from grader.grading.errors import GraderError

METADATA = "submission_metadata.yml"
# The base loaders build only text, lists and maps, so an ID such as 00123 stays as it is.
LOADER = getattr(yaml, "CBaseLoader", yaml.BaseLoader)


def blocks(text: str) -> Iterator[str]:
    """Yield each submission's part. The file holds every past result, so it can be huge."""
    starts = [found.start() for found in re.finditer(r"(?m)^[\"']?submission_\d+", text)]
    for start, end in zip(starts, [*starts[1:], len(text)]):
        # Exports have been seen with YAML's end-of-document mark in the middle.
        yield re.sub(r"(?m)^(\.\.\.|---)\s*$", "", text[start:end])


def read_submitters(content: bytes) -> dict[str, list[tuple[str, str]]]:
    """Return the name and ID of each member of each submission."""
    submitters = {}
    try:
        for block in blocks(content.decode("utf-8-sig")):
            for key, about in yaml.load(block, LOADER).items():
                submitters[key] = [
                    (
                        str(person.get(":name", "")),
                        str(person.get(":sid") or person.get(":email", "")),
                    )
                    for person in about[":submitters"]
                ]
    except (yaml.YAMLError, UnicodeDecodeError, KeyError, TypeError, AttributeError) as error:
        problem = " ".join(str(error).split())
        raise GraderError(f"{METADATA} is not as Gradescope writes it: {problem}") from None
    if not submitters:
        raise GraderError(f"{METADATA} names no submissions: it should be UTF-8, as exported")
    return submitters
