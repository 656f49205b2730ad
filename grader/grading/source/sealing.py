"""Find the literals of a test that are only ever compared with, so that no child need have them.

A literal is followed through variables, tables, loops and the tests' own helpers. If it could
reach anything but an assert or its message, the test may need it, and it stays.
"""

from __future__ import annotations

import ast
from collections import defaultdict
from collections.abc import Iterator

from grader.grading.source.parsing import called_name, name_of, parameters_in, variables_in

# Where a literal lies inside a value: an index or a key at each level.
Path = tuple[object, ...]
DISPLAYS = (ast.List, ast.Tuple, ast.Set, ast.Dict)
LITERAL_PARTS = (*DISPLAYS, ast.BinOp, ast.UnaryOp)
CONTEXTS = (ast.expr_context, ast.operator, ast.unaryop)


def is_literal(node: ast.AST) -> bool:
    """Arithmetic on literals counts, as does joining them."""
    if isinstance(node, (ast.Constant, *CONTEXTS)):
        return True
    if called_name(node) == "join" and isinstance(node, ast.Call) and not node.keywords:
        return all(map(is_literal, [getattr(node.func, "value", node.func), *node.args]))
    return isinstance(node, LITERAL_PARTS) and all(map(is_literal, ast.iter_child_nodes(node)))


def parametrized_names(mark: ast.Call) -> ast.expr | None:
    """Return the names of a parametrize mark, as the target of a for loop would have them."""
    if called_name(mark) != "parametrize" or len(mark.args) < 2 or not is_literal(mark.args[0]):
        return None
    names = ast.literal_eval(mark.args[0])
    text = names.strip(", ") if isinstance(names, str) else ", ".join(names) + ","
    return ast.parse(text, mode="eval").body


class Flow:
    def __init__(
        self, parents: dict[ast.AST, ast.AST], compared: set[ast.AST], said: set[ast.AST]
    ) -> None:
        """`compared` holds the operands that may be sealed, and `said` the asserts' messages."""
        self.parents, self.compared, self.said = parents, compared, said
        self.uses: dict[tuple[ast.AST | None, str], list[ast.AST]] = defaultdict(list)
        self.functions: dict[str, list[ast.FunctionDef]] = defaultdict(list)
        self.locals: dict[ast.AST, set[str]] = defaultdict(set)
        self.known: dict[tuple[object, ...], bool] = {}
        named: list[ast.AST] = [
            node for node in parents if isinstance(node, (ast.Name, ast.Attribute, ast.arg))
        ]
        for node in named:
            if not isinstance(getattr(node, "ctx", None), ast.Load):
                self.locals[self.scope(node)].update(variables_in([node]), parameters_in([node]))
        for node in parents:
            if isinstance(node, (ast.Global, ast.Nonlocal)):
                self.locals[self.scope(node)] -= set(node.names)
            elif isinstance(node, ast.FunctionDef):
                self.functions[node.name].append(node)
        for node in named:
            changed = isinstance(parents[node], ast.AugAssign)
            if changed or isinstance(getattr(node, "ctx", None), ast.Load):
                self.uses[self.owner(node), name_of(node)].append(node)

    def scope(self, node: ast.AST) -> ast.AST:
        node = self.parents[node]
        while not isinstance(node, (ast.FunctionDef, ast.ClassDef, ast.Module)):
            node = self.parents[node]
        return node

    def owner(self, name: ast.AST) -> ast.AST | None:
        """Return the function that a variable is local to. Globals and attributes go by name."""
        scope = self.scope(name)
        while isinstance(name, ast.Name) and isinstance(scope, ast.FunctionDef):
            if name.id in self.locals[scope]:
                return scope
            scope = self.scope(scope)
        return None

    def in_test_class(self, node: ast.AST) -> bool:
        """The attributes of any other class may be there for the student's code to read."""
        while not isinstance(node, (ast.ClassDef, ast.Module)):
            node = self.scope(node)
        return any(getattr(member, "name", "").startswith("test") for member in node.body)

    def variable(self, owner: ast.AST | None, name: str, path: Path) -> bool:
        key = owner, name, path
        if key not in self.known:
            self.known[key] = False  # If the search comes back here, it has gone in a circle.
            uses = self.uses[owner, name]
            self.known[key] = bool(uses or owner) and all(self.idle(use, path) for use in uses)
        return self.known[key]

    def bound(self, target: ast.expr, path: Path, owner: ast.AST | None = None) -> bool:
        if isinstance(target, (ast.Tuple, ast.List)):
            if not path or any(isinstance(part, ast.Starred) for part in target.elts):
                return False
            return any(
                self.bound(part, path[1:], owner)
                for index, part in enumerate(target.elts)
                if index == path[0]
            )
        if owner:
            return self.variable(owner, name_of(target), path)
        if isinstance(target, ast.Name):
            member = isinstance(self.scope(target), ast.ClassDef)
            if member and not self.in_test_class(target):
                return False
            return self.variable(self.owner(target), target.id, path)
        own = isinstance(target, ast.Attribute) and name_of(target.value) in ("self", "cls")
        return own and self.in_test_class(target) and self.variable(None, name_of(target), path)

    def passed(self, call: ast.Call, argument: ast.AST, path: Path) -> bool:
        name = called_name(call)
        if name == "subTest" or (name == "len" and path):
            return True
        place = call.args.index(argument) if argument in call.args else -1
        if path and name in ("zip", "enumerate") and place >= 0:
            return self.idle(call, (0, place if name == "zip" else 1, *path[1:]))
        if path and place == 1 and (names := parametrized_names(call)):
            return self.bound(names, path[1:], self.parents[call])
        if len(self.functions[name]) != 1 or any(isinstance(a, ast.Starred) for a in call.args):
            return False
        [helper] = self.functions[name]
        names_in_order = [p.arg for p in helper.args.args if p.arg not in ("self", "cls")]
        parameter = getattr(argument, "arg", None) or "".join(names_in_order[place:][:1])
        return parameter in names_in_order and self.variable(helper, parameter, path)

    def only_said(self, text: ast.AST) -> bool:
        """A sealed value is of no use inside a string, so no assert may compare that string."""
        return self.idle(text, ("part of a text",))

    def idle(self, node: ast.AST, path: Path = ()) -> bool:
        """Return whether the literal at this path in the node's value is only compared with."""
        parent = self.parents[node]
        if node in self.said or (node in self.compared and not path):
            return True
        if node in self.compared:
            return False
        if isinstance(parent, (ast.List, ast.Tuple)):
            return self.idle(parent, (parent.elts.index(node), *path))  # type: ignore[arg-type]
        if isinstance(parent, ast.Dict) and node in parent.values:
            key = parent.keys[parent.values.index(node)]
            return isinstance(key, ast.Constant) and self.idle(parent, (key.value, *path))
        if isinstance(parent, ast.Assign):
            return all(self.bound(target, path) for target in parent.targets)
        if isinstance(parent, ast.For) and path and not isinstance(path[0], str):
            return self.bound(parent.target, path[1:])
        if isinstance(parent, ast.Subscript) and node is parent.value and path:
            key = parent.slice
            if isinstance(key, ast.Constant):
                return key.value != path[0] or self.idle(parent, path[1:])
            return not isinstance(key, ast.Slice) and self.idle(parent, path[1:])
        if isinstance(parent, ast.Attribute) and parent.attr == "items" and path:
            return self.idle(self.parents[parent], (0, 1, *path[1:]))
        if isinstance(parent, ast.FormattedValue):
            return self.only_said(self.parents[parent])
        if isinstance(parent, ast.keyword):
            node, parent = parent, self.parents[parent]
        return isinstance(parent, ast.Call) and self.passed(parent, node, path)

    def sealable(self, node: ast.AST) -> Iterator[ast.expr]:
        """Yield the largest literals at or below a node that are only compared with."""
        if node in self.said or isinstance(node, ast.JoinedStr):
            return
        if isinstance(node, ast.expr) and is_literal(node) and self.idle(node):
            yield node
        elif called_name(node) != "subTest":
            for child in ast.iter_child_nodes(node):
                yield from self.sealable(child)
