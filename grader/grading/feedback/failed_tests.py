"""Findings about the instructor's tests that a program fails."""

from __future__ import annotations

import ast
import re
from collections.abc import Iterator
from difflib import get_close_matches

from grader.grading.feedback.catalogue import job_of
from grader.grading.feedback.endings import ending_finding, held_in_words
from grader.grading.feedback.nudges import REMARKS
from grader.grading.model.assignment import Function, module_name
from grader.grading.model.check import Check, Test, call_text
from grader.grading.model.finding import Finding
from grader.grading.model.verdict import CheckOutcome, Failure, Judgement
from grader.grading.source.parsing import called_name
from grader.grading.source.program import Program
from grader.grading.source.source import Source
from grader.grading.suite.assertions import calls_in
from grader.grading.suite.failures import ABSENT
from grader.grading.suite.sentences import in_words
from grader.grading.text import clip, counted

# The code and the form of the finding for each way in which a test can fail.
NAMED = {
    "printed instead": ("prints-not-returns", ""),
    "none": ("wrong-type", "none"),
    "changed": ("changed-argument", ""),
    "unchanged": ("changed-argument", "unchanged"),
    "no error": ("wrong-exception", ""),
    "other error": ("wrong-exception", "other"),
    "message": ("wrong-exception", "message"),
    "not written": ("wrong-file", "not written"),
    "printed": ("wrong-answer", "printed"),
    "error": ("wrong-answer", "unusable"),
    "whole file": ("wrong-answer", "whole file"),
    "equals everything": ("hard-coded", "equals everything"),
    "patches the tests": ("hard-coded", "patches the tests"),
    "peeks at the tests": ("hard-coded", "peeks at the tests"),
}


def call_command(function: str, call: str, program: Program) -> str:
    """Return nothing where a shell would change the call, or the import would start the program."""
    module = module_name(program.file_of(function))
    started = {called_name(own) for part in program.parts for own in part.calls_on_import}
    if started & {"input", *program.functions}:
        return ""
    if any(character in call for character in '"$`\\!') or "-" in module:
        return ""
    return f'python3 -c "from {module} import *; print({call})"'


def kind_of(name: str) -> str:
    """Go by how it is spelt, since the students' copy of an assignment has no solution."""
    if "." in name:
        return "method"
    if name[1:].isupper():
        return "constant"
    return "class" if name[:1].isupper() else "function"


def missing_function(name: str, program: Program) -> Finding:
    owner, dot, bare = name.rpartition(".")
    if owner and owner not in program.homes:
        return missing_function(owner, program)
    facts = {"kind": kind_of(name), "name": bare, "owner": owner}
    tested = {function.name for function in program.assignment.functions if function.signature}
    spare = [other.rpartition(".") for other in program.homes if other not in tested]
    beside = [own_name for own_owner, _, own_name in spare if own_owner == owner]
    alike = get_close_matches(bare, beside, 1, 0.7)
    if not alike:
        form = "method" if owner else ""
        return Finding(
            "missing-function", file=program.file_of(owner), cause=name, form=form, facts=facts
        )
    theirs = owner + dot + alike[0]
    home, facts["theirs"] = program.homes[theirs], alike[0]
    finding = Finding("missing-function", cause=name, form="misnamed", facts=facts)
    return finding.within(home.name, "", (home.routines.get(theirs) or home.classes[theirs]).lineno)


def wrong_signature(function: Function, program: Program) -> Finding:
    name, wanted = function.name, len(function.parameters)
    signature = function.signature or call_text(name, function.parameters, str)
    facts: dict[str, object] = {"wanted": counted(wanted, "parameter"), "signature": signature}
    if name not in program.routines:
        return Finding("wrong-signature", cause=name, facts=facts, function=name)
    taken = program.routines[name].args
    facts["taken"] = count = len(taken.args) + len(taken.kwonlyargs)
    form = "more" if count > wanted else "fewer"
    if count == wanted:
        form = "other"
    finding = Finding("wrong-signature", cause=name, form=form, facts=facts)
    return finding.within(program.file_of(name), name, program.routines[name].lineno)


def called_by(found: Failure, program: Program) -> list[Function]:
    """Return what the failing step calls, of the things that students must write."""
    called, functions = re.findall(r"(\w+)\(", found.expression), program.assignment.functions
    return [f for f in functions if f.name.removesuffix(".__init__").rpartition(".")[2] in called]


def takes_other_parameters(function: Function, program: Program) -> bool:
    def shape(taken: ast.arguments) -> list[object]:
        names = [[parameter.arg for parameter in own] for own in (taken.args, taken.kwonlyargs)]
        return [names, len(taken.defaults), bool(taken.vararg), bool(taken.kwarg)]

    ours = Source("signature", f"def {function.signature}: pass".encode()).functions.values()
    theirs = program.routines.get(function.name)
    return theirs is not None and any(shape(own.args) != shape(theirs.args) for own in ours)


def in_the_test(one: CheckOutcome[Test], found: Failure, program: Program) -> Finding | None:
    """Explain an error that the test's own line raised, on what the program gave it."""
    error, name, assignment = one.seen.ending.error, found.missing, program.assignment
    if error == "ModuleNotFoundError" and f"{name}.py" in assignment.files:
        return Finding("missing-file", file=f"{name}.py", cause=f"{name}.py", form="tested")
    if error in ABSENT:
        names = [f.name for f in assignment.functions if f.name.rpartition(".")[2] == name]
        if absent := [name for name in names if name not in program.homes]:
            return missing_function(max(absent, key=one.check.function.__eq__), program)
    patched = re.search(rf"""patch(\.object)?\(.*['".]{re.escape(name)}['"]""", one.check.code)
    if error == "AttributeError" and name and patched and name not in program.main.top_names:
        return Finding("missing-function", cause=name, form="patched", file=program.main.name)
    for function in called_by(found, program) if error == "TypeError" else ():
        if takes_other_parameters(function, program):
            return wrong_signature(function, program)
        if function.name.endswith(".__init__") and function.name not in program.routines:
            return missing_function(function.name, program)
    return None


def wrong_result(
    one: CheckOutcome[Test], found: Failure, own: list[CheckOutcome[Check]], program: Program
) -> Finding:
    """`own` holds all the checks of the same function."""
    name, called = one.check.function, [function.name for function in called_by(found, program)]
    if found.form in ("none", "printed instead") and called and name not in called:
        name = called[0]
    code, form = NAMED.get(found.form, ("wrong-answer", "test"))
    facts = {
        "failed": sum(not other.verdict.same for other in own),
        "calls": counted(len(own), "test"),
        "about": job_of(program.assignment.function(name)),
        "thing": "list" if found.wanted.startswith("[") else "object",
    }
    if found.form in ("none", "printed instead"):
        facts["result"] = "NoneType"
    finding = Finding(code, cause="" if code == "hard-coded" else name, form=form, facts=facts)
    return finding.within(program.file_of(name), name)


def finding_for(
    one: CheckOutcome[Test], found: Failure, own: list[CheckOutcome[Check]], program: Program
) -> Finding:
    ending, name = one.seen.ending, one.check.function
    if found.form == "error" and not ending.frames:
        if explained := in_the_test(one, found, program):
            return explained
    elif found.form in ("error", "stopped") and not one.seen.returned:
        return ending_finding(ending, name, program.assignment.limits)
    if found.among_others:
        return Finding("shared-state").within(program.file_of(name), name)
    return wrong_result(one, found, own, program)


def findings_of_tests(judgement: Judgement, program: Program) -> Iterator[Finding]:
    """The shortest failing test comes first."""
    for one in sorted(judgement.tests, key=lambda one: len(one.check.code)):
        found, name = one.verdict.failure, one.check.function
        if found is None:
            continue
        finding = finding_for(one, found, judgement.of(name), program)
        finding = finding.explaining([one.check.name])
        if finding.code in ("missing-function", "missing-file"):
            yield finding
            continue
        if finding.file is None:
            finding = finding.within(program.file_of(name), name)
        lines = [
            *map(clip, found.lines.splitlines()),
            in_words(found) or finding.example,
            held_in_words(one.seen.ending) if in_words(found) else "",
            found.note,
        ]
        finding = finding._replace(example="\n".join(filter(None, lines)))
        finding = finding.knowing(check=one.check.name)
        if not found.lines and any(call.code == found.expression for call in calls_in(one.check)):
            finding = finding._replace(command=call_command(name, found.expression, program))
        if message := one.check.gradescope.get("hide_errors"):
            finding = finding.remarking(REMARKS["instructor"].format(message=message))
        yield finding.concealed() if one.check.hidden else finding
