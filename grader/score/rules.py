"""The `rules` group: banned and required constructs, imports and the main guard."""

from __future__ import annotations

import ast
from collections.abc import Iterator
from typing import NamedTuple

from grader.model.assignment import Rules
from grader.model.result import Mark
from grader.score import constructs
from grader.score.constructs import Use
from grader.source.parsing import called_name, is_main_guard, own_nodes
from grader.source.program import Program


class Breaches(NamedTuple):
    uses: list[Use]  # Of what is banned.
    lacking: list[tuple[str, str]]  # Each function that lacks a construct, and the construct.
    guard: Use | None

    @property
    def rules(self) -> set[str]:
        broken = {use.rule for use in [*self.uses, self.guard] if use}
        return broken | {f"{function} {construct}" for function, construct in self.lacking}


def rule_names(rules: Rules) -> dict[str, str]:
    """Return each rule in force, and the name of its check. They share the points equally."""
    names = {rule: f"no {rule}" for rule in rules.banned}
    if rules.banned_calls:
        names["calls"] = "no banned calls"
    if "*" not in rules.allowed_imports:
        names["imports"] = "allowed imports"
    if rules.main_guard:
        names["guard"] = "main guard"
    for function, needed in rules.required.items():
        names |= {f"{function} {construct}": f"{function} uses {construct}" for construct in needed}
    return names


def all_constructs(rules: Rules, program: Program) -> Iterator[Use]:
    for source in program.sources.values():
        yield from constructs.constructs(source, rules)
    if any("recursion" in names for names in (rules.banned, *rules.required.values())):
        yield from constructs.recursive_calls(program)


def banned_uses(rules: Rules, program: Program) -> list[Use]:
    sources = program.sources.values()
    defined = {n.name for source in sources for n in source.nodes if isinstance(n, ast.FunctionDef)}
    own = program.aliases | program.modules
    uses = [use for use in all_constructs(rules, program) if use.rule in rules.banned]
    for source in sources:
        uses += constructs.banned_calls(source, rules, defined)
        uses += constructs.banned_imports(source, {*rules.allowed_imports, *own, "__future__"})
    return sorted(uses)


def within(use: Use, functions: set[str], program: Program) -> bool:
    source = program.sources[use.file]
    return source in program.parts and source.function_at(use.line) in functions


def lacking_constructs(rules: Rules, program: Program) -> Iterator[tuple[str, str]]:
    """A helper of the student's own may supply the construct."""
    for function, needed in rules.required.items():
        own = {function} | program.reached_from(function)
        used = {use.rule for use in all_constructs(rules, program) if within(use, own, program)}
        yield from ((function, construct) for construct in needed if construct not in used)


def guard_breach(program: Program) -> Use | None:
    main = program.main
    loose = [step for step in main.tree.body if not is_main_guard(step)]
    starts = [node for node in own_nodes(loose) if called_name(node) in ("main", "input")]
    if starts:
        line = min(getattr(node, "lineno", 1) for node in starts)
        return Use(main.name, line, "guard", "outside")
    if not main.guarded:
        return Use(main.name, 0, "guard", "absent")
    return None if "main" in program.functions else Use(main.name, 0, "guard", "no main")


def find_breaches(rules: Rules, program: Program, never_called: bool) -> Breaches:
    if not rule_names(rules):
        return Breaches([], [], None)
    # A main that is never called is charged to the output, so it is not charged again here.
    guard = guard_breach(program) if rules.main_guard and not never_called else None
    return Breaches(banned_uses(rules, program), list(lacking_constructs(rules, program)), guard)


def rule_checks(rules: Rules, broken: set[str]) -> Iterator[Mark]:
    names = rule_names(rules)
    for rule, name in names.items():
        kept, points = rule not in broken, rules.points / len(names)
        yield Mark(name, "rules", kept, False, points if kept else 0, points)
