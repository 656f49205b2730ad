"""The `rules` group: banned constructs, imports and the main guard, judged by syntax tree."""

from __future__ import annotations

import ast
from collections.abc import Iterator
from typing import NamedTuple

from grader.grading.assignment import Rules
from grader.grading.result import Check
from grader.grading.source import Source, called_name, is_main_guard, own_nodes
from grader.hints.finding import Finding
from grader.hints.functions import missing_function
from grader.text import clip, listed

# Each construct: the rule that bans it, and what to think of instead.
CONSTRUCTS = {
    "a list": ("lists", "Build a string instead, a piece at a time."),
    "a list comprehension": ("lists", "Build a string in a loop instead."),
    "a tuple": (
        "tuples",
        "Values with commas between them make a tuple, with or without brackets.",
    ),
    "a tuple after % in place of an f-string": (
        "tuples",
        'In "%s %s" % (a, b), the (a, b) is a tuple. Write f"{a} {b}".',
    ),
    "a tuple of return values": ("tuples", "Return one value, or write two functions."),
    "tuple unpacking": ("tuples", "Give each variable its value on a line of its own."),
    "a *parameter, which is a tuple": ("tuples", "Name each parameter."),
    "a slice": ("slices", "Use a loop over the indexes that you need."),
}
CALL_ADVICE = "It makes a list, a tuple or a slice. Use a loop, or find, instead."


class Use(NamedTuple):
    line: int
    rule: str
    construct: str
    advice: str


def own_names(source: Source) -> set[str]:
    """Return the names that the file gives to its own variables and functions."""
    names = set()
    for node in source.nodes:
        if isinstance(node, (ast.FunctionDef, ast.ClassDef)):
            names.add(node.name)
        elif isinstance(node, ast.arg):
            names.add(node.arg)
        elif isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
            names.add(node.id)
        elif isinstance(node, ast.Attribute) and isinstance(node.ctx, ast.Store):
            names.add(node.attr)
    return names


def banned_call(node: ast.AST, rules: Rules, defined: set[str], variables: set[str]) -> str:
    """Return the banned name that this node calls or hands on, as in `cut = text.split`."""
    named = node.func if isinstance(node, ast.Call) else node
    name = getattr(named, "id", "") or getattr(named, "attr", "")
    if name not in rules.banned_calls or (named is node and name in variables):
        return ""
    # A student may write a split of their own, but that does not make text.split() theirs.
    owner = getattr(getattr(named, "value", None), "id", None)
    theirs = isinstance(named, ast.Name) or owner == "self" or (owner and owner not in variables)
    return "" if name in defined and theirs else name


def tuple_kind(node: ast.Tuple | ast.List, parent: ast.AST) -> str:
    if isinstance(node.ctx, ast.Store):
        return "tuple unpacking"
    if isinstance(node, ast.List):
        return "a list"
    if isinstance(parent, ast.BinOp) and isinstance(parent.op, ast.Mod):
        return "a tuple after % in place of an f-string"
    if isinstance(parent, ast.Assign) and isinstance(parent.targets[0], ast.Tuple):
        return "tuple unpacking"
    return "a tuple of return values" if isinstance(parent, ast.Return) else "a tuple"


def construct_at(node: ast.AST, parent: ast.AST, rules: Rules) -> str:
    if isinstance(node, (ast.Tuple, ast.List)):
        # `for i, letter in enumerate(word)` is one mistake, charged to the call.
        unpacked = getattr(parent, "iter", None) or getattr(parent, "value", None)
        charged = unpacked is not None and called_name(unpacked) in rules.banned_calls
        return "" if charged else tuple_kind(node, parent)
    if isinstance(node, ast.ListComp):
        return "a list comprehension"
    if isinstance(node, ast.arg) and getattr(parent, "vararg", None) is node:
        return "a *parameter, which is a tuple"
    return "a slice" if isinstance(node, ast.Slice) else ""


def imported_modules(node: ast.AST) -> list[str]:
    if isinstance(node, ast.Import):
        return [alias.name.partition(".")[0] for alias in node.names]
    if isinstance(node, ast.ImportFrom):
        return [(node.module or ".").partition(".")[0] or "."]
    if isinstance(node, ast.Call) and called_name(node) == "__import__" and node.args:
        return [str(getattr(node.args[0], "value", "a module by name"))]
    return []


def banned_constructs(source: Source, rules: Rules) -> Iterator[Use]:
    kinds = (ast.Tuple, ast.List, ast.ListComp, ast.Slice)
    suspects: list[ast.expr | ast.arg] = [node for node in source.nodes if isinstance(node, kinds)]
    suspects += [n.vararg for n in source.nodes if isinstance(n, ast.arguments) and n.vararg]
    for node in suspects:
        if node not in source.annotations and (
            construct := construct_at(node, source.parents[node], rules)
        ):
            rule, advice = CONSTRUCTS[construct]
            if rule in rules.banned:
                yield Use(node.lineno, rule, construct, advice)


def banned_calls(source: Source, rules: Rules, defined: set[str]) -> Iterator[Use]:
    variables = own_names(source)
    for node in source.nodes:
        name = banned_call(node, rules, defined, variables)
        if name and node not in source.annotations:
            parent = source.parents[node]
            type_check = isinstance(parent, ast.Compare) or called_name(parent) == "isinstance"
            if not (type_check and isinstance(node, ast.Name)):
                yield Use(getattr(node, "lineno", 1), "calls", f"{name}()", CALL_ADVICE)


def banned_imports(source: Source, rules: Rules, own_modules: set[str]) -> Iterator[Use]:
    allowed = rules.allowed_imports
    advice = f"You may import only {listed(allowed)}." if allowed else "Import nothing."
    for node in source.nodes if "*" not in allowed else []:
        for module in imported_modules(node):
            if module not in (*allowed, *own_modules, "__future__"):
                yield Use(getattr(node, "lineno", 1), "imports", f"import {clip(module)}", advice)


def banned_findings(source: Source, found: list[Use]) -> Iterator[Finding]:
    """Yield one finding for each construct, with all its lines."""
    for construct, advice in {use.construct: use.advice for use in sorted(found)}.items():
        lines = sorted({use.line for use in found if use.construct == construct})
        where = listed([*lines[:12], *["more"] * bool(lines[12:])])
        title = f"{source.name} may not use {construct} (line{'s' * bool(lines[1:])} {where})"
        finding = Finding("banned-construct", title, advice, file=source.name, line=lines[0])
        yield finding._replace(cause=f"{source.name} {construct}", lines=lines)


def guard_finding(program: Source) -> Finding | None:
    loose = [step for step in program.tree.body if not is_main_guard(step)]
    starts = [n for n in own_nodes(loose) if called_name(n) in ("main", "input")]
    guarded = len(loose) < len(program.tree.body)
    if starts or not guarded:
        return Finding(
            "no-main-guard",
            "main() or input() is called outside a main guard"
            if starts
            else "There is no main guard",
            'Call main() only under if __name__ == "__main__": so that an import runs nothing.',
            file=program.name,
            line=min((getattr(node, "lineno", 1) for node in starts), default=None),
        )
    return None if "main" in program.functions else missing_function("main", program)


def rule_names(rules: Rules) -> dict[str, str]:
    """Return each rule in force, and the name of its check. They share the points equally."""
    names = {rule: f"no {rule}" for rule in rules.banned}
    names.update({"calls": "no banned calls"} if rules.banned_calls else {})
    names.update({"imports": "allowed imports"} if "*" not in rules.allowed_imports else {})
    names.update({"guard": "main guard"} if rules.main_guard else {})
    return names if rules.points else {}


def rule_checks(rules: Rules, broken: set[str]) -> list[Check]:
    names = rule_names(rules)
    points = rules.points / (len(names) or 1)
    return [
        Check(name, "rules", rule not in broken, False, points * (rule not in broken), points)
        for rule, name in names.items()
    ]


def grade_rules(
    rules: Rules, sources: list[Source], own_modules: set[str], never_called: bool
) -> tuple[list[Check], list[Finding]]:
    """The program is the first of the sources."""
    if not rule_names(rules):
        return [], []
    findings: list[Finding] = []
    broken: set[str] = set()
    defined = {n.name for source in sources for n in source.nodes if isinstance(n, ast.FunctionDef)}
    for source in sources:
        found = [
            *banned_constructs(source, rules),
            *banned_calls(source, rules, defined),
            *banned_imports(source, rules, own_modules),
        ]
        broken |= {use.rule for use in found}
        findings += banned_findings(source, found)
    # A main that is never called is charged to the output, so it is not charged again here.
    if rules.main_guard and not never_called and (finding := guard_finding(sources[0])):
        broken.add("guard")
        findings.append(finding)
    return rule_checks(rules, broken), findings
