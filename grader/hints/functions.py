"""Say what is wrong with each required function."""

from __future__ import annotations

from grader.grading.assignment import Function
from grader.grading.checks.functions import Outcome, describe, longest, wording_slips
from grader.grading.source import Source
from grader.hints.errors import explain_ending
from grader.hints.finding import Finding
from grader.packs.wordsearch.search import FIXED_SIZE
from grader.packs.wordsearch.sighting import Sighting
from grader.text import clip, counted


def missing_function(name: str, program: Source) -> Finding:
    from difflib import get_close_matches

    advice = "Define it at the top level of the file, with exactly that name."
    line = None
    for other in get_close_matches(name, program.functions, 1, 0.7):
        advice, line = (
            f"You have one called {other}. The name must match.",
            program.defined_at(other),
        )
    title = f"There is no function called {name}"
    return Finding("missing-function", title, advice, file=program.name, line=line, cause=name)


def wrong_signature(function: Function, program: Source) -> Finding:
    wanted = len(function.parameters)
    title = f"{function.name} must take {counted(wanted, 'parameter')}"
    advice = f"The handout has {function.name}({', '.join(function.parameters)})."
    if function.name in program.functions:
        names = [parameter.arg for parameter in program.functions[function.name].args.args]
        title += f", and yours takes {len(names)}"
        if names[wanted:]:
            advice += " Work out anything else that you need inside the function."
    return Finding("wrong-signature", title, advice)


def wrong_value(outcome: Outcome, program: Source) -> Finding | None:
    """Return the finding for a call that did not return the right type, or did not return."""
    name, ending = outcome.function.name, outcome.ending
    if ending.kind == "missing":
        return missing_function(name, program)
    if ending.error == "TypeError" and not ending.frames:
        return wrong_signature(outcome.function, program)
    if not outcome.returned:
        finding = explain_ending(ending, name)
        return finding._replace(example=f"{clip(outcome.text, 200)}\n{finding.example}".strip())
    if outcome.printed_instead:
        advice = "print shows a value to a person; return hands it to the code that called you."
        return Finding(
            "prints-not-returns", f"{name} prints its result instead of returning it", advice
        )
    if outcome.kind == "NoneType":
        advice = "Does every path through the function end in a return?"
        return Finding("wrong-type", f"{name} returns nothing (None)", advice)
    if not outcome.right_type:
        wanted = type(outcome.call.returns).__name__
        return Finding("wrong-type", f"{name} does not return a {wanted}", outcome.function.about)
    return None


def size_of(outcome: Outcome) -> object:
    """Return the width of the puzzle that a call searches, or else its second argument."""
    perfect = outcome._replace(value=outcome.call.returns, printed="").sighting()
    return perfect.grid.width if perfect else [*outcome.call.args, None, None][1]


def fails_for_its_size(outcome: Outcome, own: list[Outcome], width: int) -> bool:
    """Return whether calls of the puzzles' own width all do better than every other call."""
    usual = [other for other in own if size_of(other) == width]
    others = [other for other in own if size_of(other) != width]
    if not usual or size_of(outcome) == width:
        return False
    if all(other.returned for other in usual) and not any(other.returned for other in others):
        return True
    return all(other.equal for other in usual) and not any(other.equal for other in others)


def outcome_findings(
    outcome: Outcome, own: list[Outcome], program: Source, width: int
) -> list[Finding]:
    name, sighting = outcome.function.name, outcome.sighting()
    if sighting:  # Wrong answers about words are diagnosed together with the program's.
        return wording_slips(sighting)
    failed = [other for other in own if not other.equal]
    if fails_for_its_size(outcome, own, width):
        return [FIXED_SIZE._replace(title=f"{name} works only for a puzzle {width} wide")]
    if finding := wrong_value(outcome, program):
        return [finding]
    # Unusual calls that go wrong in two ways are still one mistake, and a crash names its line.
    if longest(own).equal and any(other.ending.kind == "crash" for other in own):
        return []
    title = f"{name} returns the wrong value ({len(failed)} of {counted(len(own), 'call')})"
    return [Finding("wrong-answer", title, outcome.function.about, cause=name)]


def function_findings(outcomes: list[Outcome], program: Source, width: int) -> list[Finding]:
    """`width` is that of the assignment's puzzles. The shortest failing call comes first."""
    findings = []
    failed = [o for o in outcomes if not o.equal and o.ending.kind != "skipped"]
    for outcome in sorted(failed, key=lambda o: len(o.text)):
        name = outcome.function.name
        own = [other for other in outcomes if other.function is outcome.function]
        for finding in outcome_findings(outcome, own, program, width):
            if finding.code in ("wrong-signature", "prints-not-returns", "wrong-type"):
                finding = finding._replace(cause=name)
            if finding.file is None:
                finding = finding._replace(file=program.name, line=program.defined_at(name))
            if finding.code not in ("missing-function", "wrong-signature"):
                example = finding.example or describe(outcome)
                finding = finding._replace(example=example, command=outcome.command(program.name))
            findings.append(finding.concealed() if outcome.call.hidden else finding)
    return findings


def function_sightings(outcomes: list[Outcome], program: Source) -> list[Sighting]:
    if all(outcome.equal for outcome in outcomes):
        return []
    sightings = [
        sighting._replace(command=outcome.command(program.name), hidden=outcome.call.hidden)
        for outcome in outcomes
        if (sighting := outcome.sighting())
    ]
    return [] if all(sighting.right for sighting in sightings) else sightings
