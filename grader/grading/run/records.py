"""Read a child's records. Student code could have written them, so each is held to its type."""

from __future__ import annotations

import ast
import json
from collections.abc import Sequence
from typing import Any, get_args, get_origin

from grader.grading.sandbox.records import (
    RECORDS,
)


def shaped(value: Any, shape: Any) -> Any:
    """Return a value from JSON as the type that it should have, or raise ValueError."""
    kind, parts = get_origin(shape) or shape, get_args(shape)
    if kind is bytes:
        return bytes.fromhex(value)
    if not isinstance(value, list):
        if type(value) is not kind:
            raise ValueError("it has another type")
        return value
    if kind in (list, Sequence):
        return [shaped(item, parts[0]) for item in value]
    parts = parts or tuple(kind.__annotations__.values())
    if len(value) != len(parts):
        raise ValueError("it has another length")
    fields = map(shaped, value, parts)
    return tuple(fields) if kind is tuple else kind(*fields)


def read_literal(text: str) -> tuple[bool, Any]:
    """Return whether the text is a Python literal, and its value."""
    try:
        return True, ast.literal_eval(text)
    except (SyntaxError, ValueError, TypeError, RecursionError, MemoryError):
        return False, None


def read_record(line: bytes) -> object:
    """Student code can write anything here, so take only plain values in a shape that we know."""
    try:
        name, fields = json.loads(line)
        return shaped(fields, RECORDS[name])
    except (ValueError, TypeError, KeyError, AttributeError, RecursionError):
        return None
