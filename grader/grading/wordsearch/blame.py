"""Add the word puzzles' own symptoms to the findings, and blame a wrong helper for what follows."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import islice, product
from typing import NamedTuple

from grader.grading.feedback.causes import RETURNS_NO_ANSWER, absorbed
from grader.grading.feedback.evidence import Evidence
from grader.grading.feedback.failed_checks import command_for, flaw_example, longest, shown_by
from grader.grading.model.check import Call, Case
from grader.grading.model.finding import Finding
from grader.grading.model.verdict import CheckOutcome, Fault, Judgement, Verdict
from grader.grading.run.perform import run_case
from grader.grading.source.program import Program
from grader.grading.text import contrast
from grader.grading.wordsearch.answers import Version
from grader.grading.wordsearch.codes import CODES
from grader.grading.wordsearch.diagnosis import diagnose
from grader.grading.wordsearch.grid import Match
from grader.grading.wordsearch.lookup import Lookup, draw, expected_answer, grid_in
from grader.grading.wordsearch.marking import Framed

FEWEST = 2  # One missed word shows no pattern.
CODE_OF = {form: name for name, code in CODES.items() for form in code.wordings}
# The directions that go wrong when a helper does. "" is a word that is absent.
NEED_REVERSING, NEED_TRANSPOSING = {"BACKWARD", "UP", ""}, {"UP", "DOWN", ""}


class Seen(NamedTuple):
    case: CheckOutcome[Case]
    framed: Framed
    frame: Match

    @property
    def at_top_left(self) -> bool:
        """A search that only reverses the border takes the word's last letter for its first."""
        return min(self.frame.cells) in (self.frame.cells[0], self.frame.cells[-1])

    @property
    def at_corner(self) -> bool:
        rows, columns = zip(*self.frame.cells)
        corners = set(product((min(rows), max(rows)), (min(columns), max(columns))))
        return self.frame.cells[0] in corners or self.frame.cells[-1] in corners


def pattern(missed: list[Seen], found: list[Seen]) -> Finding:
    ways = {seen.frame.direction for seen in missed}
    if len(missed) >= FEWEST and found:
        if len(ways) == 1 and not any(seen.frame.direction in ways for seen in found):
            return Finding("direction-missed", form="one way round", facts={"way": min(ways)})
        if all(seen.at_top_left for seen in found) and not all(s.at_top_left for s in missed):
            return Finding("corner-start", facts={"where": "its frame's top-left corner"})
        if all(seen.at_corner for seen in found) and not all(s.at_corner for s in missed):
            return Finding("corner-start", facts={"where": "a corner of its frame"})
    return Finding("wrong-answer", form="frame missed", cause="missed frame")


def frame_findings(judgement: Judgement, program: Program) -> list[Finding]:
    cases = [one for one in judgement.cases if one.verdict.evidence]
    words = [(one, framed) for one in cases for framed in one.verdict.evidence.framed]
    if not any(framed.denial for _, framed in words):
        return []
    seen = [Seen(one, f, frame) for one, f in words for frame in islice(f.grid.frames(f.word), 1)]
    missed = [one for one in seen if one.framed.denial]
    if not missed:
        return []
    case, (grid, word, denial), frame = missed[0]
    row, column = frame.cells[0]
    legend = f"{word}, {frame.direction} from row {row}, column {column} (counting from 0)"
    finding = pattern(missed, [one for one in seen if not one.framed.denial])._replace(
        example=contrast("(no line for this word)", denial), picture=draw(grid, frame.cells, legend)
    )
    return [shown_by(case, finding, program).explaining([one.case.check.name for one in missed])]


def flaw_findings(judgement: Judgement, program: Program) -> Iterator[Finding]:
    for one in judgement.cases:
        for flaw in one.verdict.flaws:
            if flaw.fault is Fault.OTHER:
                code = CODE_OF[flaw.form]
                cause = "results" if code == "missing-word" else flaw.form
                facts = {"given": flaw.actual, "layout": flaw.form == "grid"}
                example = flaw_example(flaw)
                finding = Finding(code, example=example, form=flaw.form, cause=cause, facts=facts)
                yield shown_by(one, finding, program)


def lookups_in(outcomes: Sequence[CheckOutcome[Case | Call]], program: Program) -> list[Lookup]:
    """Return all that these checks said about words, unless all of it is right."""
    lookups = []
    for check, verdict in ((one.check, one.verdict) for one in outcomes if one.verdict.evidence):
        own = [verdict.evidence] if check.function else verdict.evidence.lookups
        command = command_for(check, program)
        lookups += [lookup._replace(check=check, command=command) for lookup in own]
    return [] if all(lookup.right for lookup in lookups) else lookups


def size_of(call: CheckOutcome[Call], version: Version) -> object:
    """Return the width of the puzzle that a call searches, or else the width that it is given."""
    arguments = call.check.args
    if expected_answer(call.check, version) and (grid := grid_in(arguments, version)):
        return grid.width
    return arguments[1] if call.check.function == version.transpose and arguments[1:] else None


def fixed_sizes(judgement: Judgement, program: Program, version: Version) -> Iterator[Finding]:
    """Yield a finding for each call that fails where all calls of the cases' width do better."""
    marks = [one.verdict.evidence for one in judgement.cases if one.verdict.evidence]
    width = next((s.grid.width for own in marks for s in own.lookups), 10)
    for call in judgement.calls:
        if call.verdict.same or call.verdict.evidence or size_of(call, version) in (None, width):
            continue
        own = judgement.calls_to(call.check.function)
        usual = [other for other in own if size_of(other, version) == width]
        others = [other for other in own if size_of(other, version) != width]
        runs = all(c.seen.returned for c in usual) and not any(c.seen.returned for c in others)
        works = all(c.verdict.same for c in usual) and not any(c.verdict.same for c in others)
        if usual and (runs or works):
            facts = {"width": width}
            finding = Finding("fixed-size", form="function", facts=facts)
            yield shown_by(call, finding, program)


def swapped_lines(judgement: Judgement, evidence: Evidence) -> Finding | None:
    """A program that finds nothing is given a puzzle's two lines the other way round."""

    def finds(verdict: Verdict) -> bool:
        return any(one.right and one.match for one in verdict.evidence.lookups)

    cases = [one for one in judgement.cases if one.verdict.evidence]
    if not cases or cases[0].seen.ending.hit_limit or any(finds(one.verdict) for one in cases):
        return None
    case, lines = cases[0].check, cases[0].check.input.splitlines()
    seen = run_case(evidence.runs, case._replace(input="\n".join(lines[::-1]) + "\n"))
    [verdict] = evidence.pack.judge_outputs([(case, seen)], evidence.program)
    if len(lines) != 2 or not finds(verdict):
        return None
    finding = Finding("wrong-order", form="input", checks=[one.check.name for one in cases])
    return finding._replace(command="" if case.hidden else command_for(case, evidence.program))


def is_garbled(finding: Finding) -> bool:
    """Return whether this is what words that are read wrongly do to the output."""
    return finding.code in ("missing-word", "wording") and finding.file is None


def spoiled_by_helpers(
    judgement: Judgement,
    program: Program,
    found: list[Finding],
    seen: list[Lookup],
    version: Version,
) -> dict[str, list[Lookup]]:
    """Return each wrong helper that the program calls, and the lookups that it may explain."""
    spoiled = {}
    parsing = judgement.calls_to(version.parse) if version.parse in program.called else []
    if any(map(is_garbled, found)) and not all(call.verdict.same for call in parsing):
        spoiled[version.parse] = [lookup for lookup in seen if not lookup.check.function]
    for name, ways in ((version.reverse, NEED_REVERSING), (version.transpose, NEED_TRANSPOSING)):
        own = judgement.calls_to(name) if name in program.called else []
        affected = [lookup for lookup in seen if lookup.expected.direction in ways]
        wrong = bool(own) and not longest(own).verdict.same
        unwritten = any(f.code == "not-written" and f.cause == name for f in found)
        if name in program.called and (wrong or unwritten) and not all(s.right for s in affected):
            spoiled[name] = affected
    return spoiled


def follows(finding: Finding, cause: Finding, version: Version, program: Program) -> bool:
    if cause.code in ("wrong-answer", "not-written") and cause.cause == version.parse:
        return is_garbled(finding) and program.relies_on("", version.parse)
    if cause.form == "results":
        return finding.cause == "results"
    if cause.code == "output-limit":
        return finding.code == "wrong-grid"
    if not program.relies_on(finding.function, cause.function):
        return False
    if finding.code == "direction-missed":
        return cause.code == "not-written"
    no_results = finding.cause == "results" or finding.form == "results"
    wrong_search = cause.code == "wrong-answer" and cause.cause == version.search
    return no_results and (wrong_search or cause.code in (*RETURNS_NO_ANSWER, "not-written"))


def blamed(finding: Finding, spoiled: dict[str, list[Lookup]], evidence: Evidence) -> Finding:
    if finding.form == "results":  # Lines that cannot be read lose their answer points too.
        return finding.knowing(layout=False)
    if finding.function not in spoiled:
        return finding
    if (finding.code, finding.form) == ("wrong-answer", ""):
        finding = finding._replace(form="knock-on")
    wrong = [lookup.check.name for lookup in spoiled[finding.function] if not lookup.right]
    return finding.explaining(evidence.showing(finding, wrong))


def with_symptoms(
    judgement: Judgement, evidence: Evidence, found: list[Finding], version: Version
) -> list[Finding]:
    program = evidence.program
    if swapped := swapped_lines(judgement, evidence):  # Only its prompts are as they would be.
        apart = [f for f in found if f.code == "prompt" or set(f.checks).isdisjoint(swapped.checks)]
        found, judgement = [swapped, *apart], judgement.without(swapped.checks)
    sizes = list(fixed_sizes(judgement, program, version))
    sized = {check for finding in sizes for check in finding.checks}
    found = [finding for finding in found if sized.isdisjoint(finding.checks)]
    found += [*sizes, *flaw_findings(judgement, program), *frame_findings(judgement, program)]

    in_calls = lookups_in(judgement.calls, program)
    seen = lookups_in(judgement.cases, program) + in_calls
    spoiled = spoiled_by_helpers(judgement, program, found, seen, version)
    explained = {id(lookup) for own in spoiled.values() for lookup in own}
    # A search that passes every call is not to blame for what the program prints.
    searcher = version.search if in_calls else ""
    searched = [
        finding.within(program.file_of(searcher), searcher)
        for finding in diagnose(
            [one for one in seen if id(one) not in explained], version.directions
        )
    ]
    found = [blamed(finding, spoiled, evidence) for finding in found] + searched
    return absorbed(found, partial(follows, version=version, program=program), evidence)
