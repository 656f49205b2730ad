"""Findings about the rules that the code must keep."""

from __future__ import annotations

from collections.abc import Iterator

from grader.grading.assignment import Rules
from grader.grading.checks.constructs import Use
from grader.grading.checks.rules import Breaches, rule_names
from grader.grading.program import Program
from grader.hints.finding import Finding
from grader.hints.functions import missing_function
from grader.text import clip, listed


def banned_findings(uses: list[Use], rules: Rules) -> Iterator[Finding]:
    """Yield one finding for each construct in each file, with all its lines."""
    alike: dict[Use, list[int]] = {}
    for use in uses:
        alike.setdefault(use._replace(line=0), []).append(use.line)
    for use, found_at in alike.items():
        lines = sorted(set(found_at))
        facts = {"name": clip(use.name)}
        form = use.form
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
            checks=[rule_names(rules)[use.rule]],
        )


def rule_findings(breaches: Breaches, rules: Rules, program: Program) -> Iterator[Finding]:
    names = rule_names(rules)
    yield from banned_findings(breaches.uses, rules)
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
            checks=[check],
        )
    if guard := breaches.guard:
        finding = Finding(
            "no-main-guard", file=guard.file, line=guard.line or None, form=guard.form
        )
        if guard.form == "no main":
            finding = missing_function("main", program)
        yield finding.explaining([names["guard"]])
