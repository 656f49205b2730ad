"""What the solution says of each thing that students must write: its signature and description."""

import ast
import re
from copy import deepcopy

from grader.grading.model.assignment import Function
from grader.grading.source.parsing import parameters_in
from grader.grading.source.program import Program
from grader.grading.source.source import Source

# An example runs from its prompt to the next blank line.
EXAMPLES = re.compile(
    r"(?m)(^ *(Examples?|Doctests?|Tests?):? *\n(?: *-+ *\n)?\s*)?^ *>>>.*(\n.*\S.*)*\n?"
)


def description(node: ast.FunctionDef | ast.ClassDef | None) -> str:
    """Its doctests are checks, and some of those are hidden."""
    text = EXAMPLES.sub("", (node and ast.get_docstring(node)) or "")
    return re.sub(r"\n{3,}", "\n\n", text).lstrip("\n").rstrip()


class SpeltOut(ast.NodeTransformer):
    """Write out the solution's constants and type aliases, since students lack their names."""

    def __init__(self, source: Source) -> None:
        self.values: dict[str, ast.expr | None] = {}
        for top in source.tree.body:
            if isinstance(top, (ast.Assign, ast.AnnAssign)):
                target = top.targets[0] if isinstance(top, ast.Assign) else top.target
                self.values[ast.unparse(target)] = top.value

    def visit_Name(self, name: ast.Name) -> ast.AST:
        if name.id not in self.values:
            return name
        value = self.values.pop(name.id)  # So that a name which is made from itself ends.
        is_plain = value and not any(isinstance(node, ast.Call) for node in ast.walk(value))
        spelt: ast.AST = self.visit(deepcopy(value)) if value and is_plain else ast.Constant(...)
        self.values[name.id] = value
        return spelt


def signature_of(node: ast.FunctionDef, source: Source) -> str:
    def parameter(one: ast.arg, default: ast.expr | None = None, stars: str = "") -> str:
        text = stars + one.arg + (f": {spelt(one.annotation)}" if one.annotation else "")
        sign = " = " if one.annotation else "="
        return text + sign + spelt(default) if default else text

    def spelt(part: ast.expr) -> str:
        return ast.unparse(SpeltOut(source).visit(deepcopy(part)))

    taken = node.args
    in_order = taken.posonlyargs + taken.args
    defaults = [None] * (len(in_order) - len(taken.defaults)) + [*taken.defaults]
    parts = list(map(parameter, in_order, defaults))
    if taken.posonlyargs:
        parts.insert(len(taken.posonlyargs), "/")
    if taken.vararg or taken.kwonlyargs:
        parts.append(parameter(taken.vararg, stars="*") if taken.vararg else "*")
    parts += map(parameter, taken.kwonlyargs, taken.kw_defaults)
    if taken.kwarg:
        parts.append(parameter(taken.kwarg, stars="**"))
    returns = f" -> {spelt(node.returns)}" if node.returns else ""
    return f"{node.name}({', '.join(parts)}){returns}"


def home_of(name: str, solution: Program) -> Source:
    defining = (part for part in solution.parts if name in part.top_names)
    return solution.homes.get(name) or next(defining, solution.main)


def described(function: Function, solution: Program) -> Function:
    """Fill in what the settings leave to the solution."""
    home = home_of(function.name, solution)
    node = home.routines.get(function.name)
    function = function._replace(
        about=function.about or description(node or home.classes.get(function.name)),
        file="" if home is solution.main else home.name,
    )
    if node is None:
        return function
    taken = node.args
    parameters = parameters_in(taken.posonlyargs + taken.args + taken.kwonlyargs)
    return function._replace(parameters=parameters, signature=signature_of(node, home))
