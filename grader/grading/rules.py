"""The `rules` group: banned constructs, imports and the main guard, judged by syntax tree."""

from __future__ import annotations

import ast
from collections.abc import Iterator

from grader.grading.assignment import Rules
from grader.grading.function_findings import missing_function
from grader.grading.result import Check
from grader.grading.source import Source, called_name, is_main_guard, own_nodes
from grader.hints.finding import Finding, clip, listed

# Each construct: the rule that bans it, and what to think of instead.
CONSTRUCTS = {
    "a list": ("lists", "Build a string instead, a piece at a time."),
    "a list comprehension": ("lists", "Build a string in a loop instead."),
    "a tuple": (
        "tuples",
        "Values with commas between them make a tuple, with or without brackets.",
    ),
    "a tuple after %": ("tuples", 'In "%s %s" % (a, b), the (a, b) is a tuple. Use an f-string.'),
    "a tuple of return values": ("tuples", "Return one value, or write two functions."),
    "tuple unpacking": ("tuples", "Give each variable its value on a line of its own."),
    "a *parameter, which is a tuple": ("tuples", "Name each parameter."),
    "a slice": ("slices", "Use a loop over the indexes that you need."),
}
CALL_ADVICE = "It makes a list, a tuple or a slice. Use a loop, or find, instead."

Use = tuple[str, str, str, int]  # The rule, the construct, the advice and the line.


def annotation_nodes(source: Source) -> set[ast.AST]:
    roots = [getattr(n, "annotation", None) or getattr(n, "returns", None) for n in source.nodes]
    return {node for root in roots if root for node in ast.walk(root)}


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


def tuple_kind(node: ast.Tuple | ast.List, parent: ast.AST | None) -> str:
    if isinstance(node.ctx, ast.Store):
        return "tuple unpacking"
    if isinstance(node, ast.List):
        return "a list"
    if isinstance(parent, ast.BinOp) and isinstance(parent.op, ast.Mod):
        return "a tuple after %"
    if isinstance(parent, ast.Assign) and isinstance(parent.targets[0], ast.Tuple):
        return "tuple unpacking"
    return "a tuple of return values" if isinstance(parent, ast.Return) else "a tuple"


def construct_at(node: ast.AST, parent: ast.AST | None, rules: Rules) -> str:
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


def uses(source: Source, rules: Rules, own_modules: set[str], defined: set[str]) -> Iterator[Use]:
    kinds = (ast.Tuple, ast.List, ast.ListComp, ast.Slice)
    suspects: list[ast.expr | ast.arg] = [node for node in source.nodes if isinstance(node, kinds)]
    suspects += [n.vararg for n in source.nodes if isinstance(n, ast.arguments) and n.vararg]
    variables = own_names(source)
    calls = [(n, name) for n in source.nodes if (name := banned_call(n, rules, defined, variables))]
    if suspects or calls:
        skipped = annotation_nodes(source)
        parents = {child: node for node in source.nodes for child in ast.iter_child_nodes(node)}
        for node in suspects:
            construct = "" if node in skipped else construct_at(node, parents.get(node), rules)
            if construct and CONSTRUCTS[construct][0] in rules.banned:
                yield CONSTRUCTS[construct][0], construct, CONSTRUCTS[construct][1], node.lineno
        for named, name in calls:
            only_compared = isinstance(named, ast.Name) and (
                isinstance(parents[named], ast.Compare)
                or called_name(parents[named]) == "isinstance"
            )
            if named not in skipped and not only_compared:
                yield "calls", f"{name}()", CALL_ADVICE, getattr(named, "lineno", 1)
    allowed = [name for name in rules.allowed_imports if name != "__future__"]
    for statement in source.nodes if "*" not in allowed else []:
        for module in imported_modules(statement):
            if module not in (*allowed, *own_modules, "__future__"):
                advice = f"You may import only {listed(allowed)}." if allowed else "Import nothing."
                yield "imports", f"import {clip(module)}", advice, getattr(statement, "lineno", 1)


def banned_findings(source: Source, found: list[Use]) -> list[Finding]:
    findings = []
    for rule, construct, advice in dict.fromkeys(
        use[:3] for use in sorted(found, key=lambda u: u[3])
    ):
        lines = sorted({use[3] for use in found if use[1] == construct})
        title = f"{source.name} uses {construct}, which is not allowed"
        if lines[1:]:
            title += f" (lines {listed([*lines[:12], *['more'] * bool(lines[12:])])})"
        cause = f"{rule} {source.name} {construct}"
        finding = Finding("banned-construct", title, advice, cause=cause, lines=lines)
        findings.append(finding._replace(file=source.name, line=lines[0]))
    return findings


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
    findings, broken = [], set()
    defined = {n.name for source in sources for n in source.nodes if isinstance(n, ast.FunctionDef)}
    for source in sources:
        found = list(uses(source, rules, own_modules, defined))
        broken |= {use[0] for use in found}
        findings += banned_findings(source, found)
    # A main that is never called is charged to the output, so it is not charged again here.
    if rules.main_guard and not never_called and (finding := guard_finding(sources[0])):
        broken.add("guard")
        findings.append(finding)
    return rule_checks(rules, broken), findings
