"""An assignment as JSON, which is how the two zips carry it."""

import ast
import json
from binascii import a2b_base64, b2a_base64
from typing import Any

from grader.grading.model.assignment import TABLES, Assignment, Bug, Function
from grader.grading.model.check import Answer, Call, Case, Test
from grader.grading.model.errors import GraderError

FORMAT = 3
BYTES = "/base64"  # No file has this name.


def plain(value: Any) -> Any:
    """Return nested named tuples as dictionaries, ready for JSON."""
    if isinstance(value, Call):
        return call_to_json(value)
    if hasattr(value, "_asdict"):
        return {name: plain(field) for name, field in value._asdict().items()}
    if isinstance(value, bytes):
        return {BYTES: b2a_base64(value, newline=False).decode()}
    if isinstance(value, dict):
        return {name: plain(item) for name, item in value.items()}
    return [plain(item) for item in value] if isinstance(value, list) else value


def is_simple(value: Any) -> bool:
    """Return whether TOML and JSON can both hold a value as it is."""
    if isinstance(value, list):
        return all(map(is_simple, value))
    return type(value) in (str, int, float, bool)


def call_to_json(call: Call) -> dict[str, Any]:
    """JSON would turn a tuple into a list, so such a call is kept as Python text."""
    if is_simple([call.args, call.returns]):
        return call._asdict()
    return {"python": ascii(tuple(call))}


def call_from_json(data: dict[str, Any]) -> Call:
    return Call(*ast.literal_eval(data["python"])) if "python" in data else Call(**data)


def to_json(assignment: Assignment) -> str:
    return json.dumps({"format": FORMAT, **plain(assignment)}, indent=1)


def from_json(text: str) -> Assignment:
    data = json.loads(text, object_hook=lambda d: a2b_base64(d[BYTES]) if BYTES in d else d)
    stored = data.pop("format")
    if stored > FORMAT:
        raise GraderError("this assignment was saved by a newer grader")
    if stored == FORMAT:
        return assignment_in(data)
    # A zip carries the grader that wrote it, and so does without this.
    from grader.upgrades.assignment_json import upgrade_data, with_its_answers

    upgrade_data(data, stored)
    return with_its_answers(assignment_in(data))


def assignment_in(data: dict[str, Any]) -> Assignment:
    for function in data["functions"]:
        function["calls"] = [call_from_json(call) for call in function["calls"]]
        function["tests"] = [Test(**test) for test in function.get("tests", [])]
    for key, table in TABLES.items():
        data[key] = table(**data.get(key, {}))
    for key, row in {"cases": Case, "functions": Function, "bugs": Bug}.items():
        data[key] = [row(**item) for item in data[key]]
    for place, case in enumerate(data["cases"]):
        answers = {key: [Answer(**one) for one in own] for key, own in case.answers.items()}
        data["cases"][place] = case._replace(answers=answers)
    return Assignment(**data)
