"""Findings about the rules that the code must keep."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from grader.explain.catalogue import REMARKS
from grader.explain.wrong_values import missing_function
from grader.model.assignment import Rules
from grader.model.finding import Finding
from grader.model.verdict import Judgement
from grader.score.constructs import Use
from grader.score.rules import Breaches, rule_names
from grader.score.shortcuts import CAP, Shortcuts
from grader.source.program import Program
from grader.text import clip, listed


class Forfeits(NamedTuple):
    shortcuts: Shortcuts
    judgement: Judgement

    def because_of(self, kind: Use) -> list[str]:
        forfeited = self.shortcuts.forfeited.items()
        return [name for name, uses in forfeited if kind in (use._replace(line=0) for use in uses)]

    def checks(self, functions: list[str]) -> list[str]:
        lost = self.shortcuts.forfeited.keys() & functions
        return [call.outcome.check for call in self.judgement.calls if call.name in lost]


def banned_findings(uses: list[Use], rules: Rules, forfeits: Forfeits) -> Iterator[Finding]:
    """Yield one finding for each construct in each file, with all its lines."""
    alike: dict[Use, list[int]] = {}
    for use in uses:
        alike.setdefault(use._replace(line=0), []).append(use.line)
    for use, found_at in alike.items():
        lines = sorted(set(found_at))
        facts = {"name": clip(use.name)}
        form, lost = use.form, forfeits.because_of(use)
        if form == "import" and rules.allowed_imports:
            facts["allowed"] = listed(rules.allowed_imports)
        elif form == "import":
            form = "any import"
        yield Finding(
            "banned-construct",
            file=use.file,
            line=lines[0],
            lines=lines,
            cause=f"{use.file} {use.name or use.form}",
            form=form,
            facts=facts,
            checks=[rule_names(rules)[use.rule], CAP, *forfeits.checks(lost)],
            remarks=[REMARKS["forfeited"].format(functions=listed(lost))] if lost else [],
        )


def rule_findings(
    breaches: Breaches, rules: Rules, program: Program, forfeits: Forfeits
) -> Iterator[Finding]:
    names = rule_names(rules)
    yield from banned_findings(breaches.uses, rules, forfeits)
    for function, construct in breaches.lacking:
        check = names[f"{function} {construct}"]
        if function not in program.functions:
            yield missing_function(function, program).explaining([check])
            continue
        yield Finding(
            "missing-construct",
            file=program.file_of(function),
            line=program.functions[function].lineno,
            cause=check,
            facts={"construct": construct},
            function=function,
            checks=[check, CAP, *forfeits.checks([function])],
        )
    if guard := breaches.guard:
        finding = Finding(
            "no-main-guard", file=guard.file, line=guard.line or None, form=guard.form
        )
        if guard.form == "no main":
            finding = missing_function("main", program)
        yield finding.explaining([names["guard"]])
