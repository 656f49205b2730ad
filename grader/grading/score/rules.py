"""The `rules` group: banned and required constructs, imports and the main guard."""

from __future__ import annotations

import ast
from collections.abc import Iterator
from typing import NamedTuple

from grader.grading.model.assignment import Rules
from grader.grading.model.result import Mark
from grader.grading.source.parsing import (
    called_name,
    imported_modules,
    is_text,
    name_of,
    names_in,
    parameters_in,
    variables_in,
)
from grader.grading.source.program import Program
from grader.grading.source.source import Source

OPERATORS: dict[type, str] = {
    ast.Add: "+",
    ast.Sub: "-",
    ast.Mult: "*",
    ast.Div: "/",
    ast.FloorDiv: "//",
    ast.Mod: "%",
    ast.Pow: "**",
    ast.In: "in",
    ast.NotIn: "in",
}
BANS = [
    *["lists", "tuples", "slices", "dictionaries", "comprehensions"],
    *["while", "for", "recursion", "global", "break"],
    *dict.fromkeys(OPERATORS.values()),
]
# The ban that each kind of node comes under, and the form that it is reported as.
NODES: dict[type, list[tuple[str, str]]] = {
    ast.Slice: [("slices", "slice")],
    ast.Dict: [("dictionaries", "dictionary")],
    ast.While: [("while", "while")],
    ast.For: [("for", "for")],
    ast.Global: [("global", "global")],
    ast.Break: [("break", "break")],
    ast.ListComp: [("lists", "list comprehension"), ("comprehensions", "comprehension")],
    ast.DictComp: [("dictionaries", "dictionary"), ("comprehensions", "comprehension")],
    ast.SetComp: [("comprehensions", "comprehension")],
    ast.GeneratorExp: [("comprehensions", "comprehension")],
}


class Use(NamedTuple):
    file: str
    line: int
    rule: str
    form: str
    name: str = ""  # Of the function or the module, for a call or an import.


def own_names(source: Source) -> set[str]:
    """Return the names that the file gives to its own variables and functions."""
    defined = {n.name for n in source.nodes if isinstance(n, (ast.FunctionDef, ast.ClassDef))}
    stored = [node for node in source.nodes if isinstance(getattr(node, "ctx", None), ast.Store)]
    return defined.union(parameters_in(source.nodes), filter(None, names_in(stored)))


def banned_call(node: ast.AST, rules: Rules, defined: set[str], variables: set[str]) -> str:
    """Return the banned name that this node calls or hands on, as in `cut = text.split`."""
    named = node.func if isinstance(node, ast.Call) else node
    name = name_of(named)
    if name not in rules.banned_calls or (named is node and name in variables):
        return ""
    # A student may write a split of their own, but that does not make text.split() theirs.
    owner = getattr(getattr(named, "value", None), "id", None)
    theirs = isinstance(named, ast.Name) or owner == "self" or (owner and owner not in variables)
    return "" if name in defined and theirs else name


def tuple_kind(node: ast.Tuple | ast.List, parent: ast.AST) -> str:
    if isinstance(node.ctx, ast.Store):
        return "unpacking"
    if isinstance(node, ast.List):
        return "list"
    if isinstance(parent, ast.BinOp) and isinstance(parent.op, ast.Mod):
        return "percent"
    if isinstance(parent, ast.Assign) and isinstance(parent.targets[0], ast.Tuple):
        return "unpacking"
    return "several returned" if isinstance(parent, ast.Return) else "tuple"


def operators_at(node: ast.BinOp | ast.AugAssign | ast.Compare) -> list[str]:
    """The % of "%d" % n works out no remainder."""
    if isinstance(node, ast.BinOp) and isinstance(node.op, ast.Mod) and is_text(node.left):
        return []
    used = node.ops if isinstance(node, ast.Compare) else [node.op]
    return [OPERATORS[type(operator)] for operator in used if type(operator) in OPERATORS]


def constructs_at(node: ast.AST, source: Source, rules: Rules) -> list[tuple[str, str]]:
    if isinstance(node, (ast.BinOp, ast.AugAssign, ast.Compare)):
        return [(operator, operator) for operator in operators_at(node)]
    if isinstance(node, (ast.Tuple, ast.List)):
        # `for i, letter in enumerate(word)` is one mistake, charged to the call.
        parent = source.parents[node]
        unpacked = getattr(parent, "iter", None) or getattr(parent, "value", None)
        if unpacked is not None and called_name(unpacked) in rules.banned_calls:
            return []
        form = tuple_kind(node, parent)
        return [("lists" if form == "list" else "tuples", form)]
    if isinstance(node, (ast.FunctionDef, ast.Lambda)):
        return [("tuples", "star")] if node.args.vararg else []
    if isinstance(node, ast.Call) and getattr(node.func, "id", "") == "dict":
        return [("dictionaries", "dictionary")]
    return NODES.get(type(node), [])


def constructs(source: Source, rules: Rules) -> Iterator[Use]:
    for node in source.nodes:
        for rule, form in constructs_at(node, source, rules):
            if node not in source.annotations:
                yield Use(source.name, getattr(node, "lineno", 1), rule, form)


def recursive_calls(program: Program) -> Iterator[Use]:
    """Yield each call by which a function comes back to itself, directly or through others."""
    for source in program.parts:
        methods = {node for _, node in source.methods}
        for function in (node for node in source.nodes if isinstance(node, ast.FunctionDef)):
            nodes = list(ast.walk(function))
            local = {*variables_in(nodes), *parameters_in(nodes)}
            for call in (node for node in nodes if isinstance(node, ast.Call)):
                name = getattr(call.func, "id", "")
                if function in methods:  # There a bare name is some other function's.
                    again = ast.unparse(call.func) == f"self.{function.name}"
                else:
                    again = name == function.name or function.name in program.reached_from(name)
                if again and name not in local:
                    yield Use(source.name, call.lineno, "recursion", "recursion")


def banned_calls(source: Source, rules: Rules, defined: set[str]) -> Iterator[Use]:
    variables = own_names(source)
    for node in source.nodes:
        name = banned_call(node, rules, defined, variables)
        if name and node not in source.annotations:
            parent = source.parents[node]
            type_check = isinstance(parent, ast.Compare) or called_name(parent) == "isinstance"
            if not (type_check and isinstance(node, ast.Name)):
                yield Use(source.name, getattr(node, "lineno", 1), "calls", "call", name)


def banned_imports(source: Source, allowed: set[str]) -> Iterator[Use]:
    if "*" in allowed or source.imports <= allowed:
        return
    for node in source.nodes:
        for module in set(imported_modules(node)) - allowed:
            yield Use(source.name, getattr(node, "lineno", 1), "imports", "import", module)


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
        for use in constructs(source, rules):
            # A test may well check the student's own product against Python's.
            if source is not program.tests or use.rule not in OPERATORS.values():
                yield use
    if any("recursion" in names for names in (rules.banned, *rules.required.values())):
        yield from recursive_calls(program)


def banned_uses(rules: Rules, program: Program) -> list[Use]:
    sources = program.sources.values()
    defined = {n.name for source in sources for n in source.nodes if isinstance(n, ast.FunctionDef)}
    given = {name.partition(".")[0] for name in program.assignment.given_modules}
    own = {*program.aliases, *program.modules, *given, "."}
    uses = [use for use in all_constructs(rules, program) if use.rule in rules.banned]
    for source in sources:
        uses += banned_calls(source, rules, defined)
        uses += banned_imports(source, {*rules.allowed_imports, *own, "__future__"})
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
    starts = [call for call in main.calls_on_import if called_name(call) in ("main", "input")]
    if starts:
        line = min(call.lineno for call in starts)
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
