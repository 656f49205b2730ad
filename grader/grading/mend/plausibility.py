"""How unlike real code a mended line is, judged from the rest of the student's own file."""

import ast
import builtins
import keyword
import re
from collections.abc import Iterator, Sequence

from grader.grading.mend.reading import TEXT, alone, code_of, plainly_meant
from grader.grading.source.parsing import called_name, is_text, parameters_in, variables_in

# The fewest and the most arguments.
TAKE_ONE = ["len", "str", "abs", "ord", "chr", "float", "sqrt", "isqrt", "append"]
ARGUMENTS = dict.fromkeys(TAKE_ONE, (1, 1))
ARGUMENTS |= {"range": (1, 3), "int": (1, 2), "input": (0, 1), "find": (1, 3), "count": (1, 3)}
ARGUMENTS |= {"strip": (0, 1), "upper": (0, 0), "lower": (0, 0), "replace": (2, 3), "join": (1, 1)}
TYPES = {"str", "int", "float", "bool", "list", "dict", "tuple"}
# How seldom a beginner writes each of these.
RARE = {ast.Tuple: 0.7, ast.Set: 1.5, ast.NamedExpr: 3, ast.Slice: 0.5, ast.Starred: 2}
METHODS = {name for kind in (str, list, dict, set) for name in dir(kind)}
# The shapes of everyday code, for a file too short to show them all.
EVERYDAY = """def a(a, a: a = 1) -> a:
for a in a(1, a(a) - 1, -1):
while a < a(a) and a[a] != "":
if a == "" or not a(a, a):
elif a % a + a(a) > a[a + 1]:
a = a.a(a, "") + a(a) * a // 1
a += a[a * a + a]
a(a(a, a(a, a)), a="")
a = a().a()
a = [a, (a, 1), {"": 1, "": 1}]
return a + "" + a(a) + ""
return f""
assert a("", 1) == ""
else:"""
TOKEN = re.compile(r"\w+|\S")


def shape(line: str) -> str:
    """Return a line's spacing and punctuation, with its names, numbers and strings all alike."""
    text = re.sub(r'"s*"', '""', code_of(line).strip())
    text = re.sub(r"\b(?!f\")[^\W\d]\w*", lambda w: w[0] if keyword.iskeyword(w[0]) else "a", text)
    return "^" + re.sub(r"\d+", "1", text) + "$"


def runs_of(items: Sequence[str], length: int) -> list[tuple[str, ...]]:
    return [tuple(items[start : start + length]) for start in range(len(items) - length + 1)]


def odd_form(node: ast.AST) -> float:
    """Return how odd a node is in any file."""
    if isinstance(node, ast.Expr):
        return 0 if isinstance(node.value, (ast.Call, ast.Yield)) or is_text(node.value) else 3
    if isinstance(node, ast.BinOp) and not isinstance(node.op, (ast.Add, ast.Mult, ast.Mod)):
        return 3 if is_text(node.left) or is_text(node.right) else 0
    if isinstance(node, ast.Subscript):
        odd_index = 2 if isinstance(node.slice, (ast.Compare, ast.BoolOp, ast.Tuple)) else 0
        return odd_index + (2 if isinstance(node.value, ast.Constant) else 0)
    if isinstance(node, ast.Constant) and isinstance(node.value, str):
        code_inside = 0.8 if re.search(r"^ ?, \w| \+ ?($|\w)|== |^[^(]*\)$", node.value) else 0
        return code_inside + (2 if re.search("[{}]", node.value) else 0)
    if isinstance(node, ast.Assign):
        return 2 * len(node.targets[1:])
    if isinstance(node, ast.arg):
        odd_type = 0 if getattr(node.annotation, "id", "str") in TYPES else 2
        return odd_type + (2 if node.arg in TYPES else 0)
    if isinstance(node, ast.AnnAssign):
        return 0.5 if node.value else 3
    if isinstance(node, ast.UnaryOp):
        return 3 if isinstance(node.op, ast.UAdd) or is_text(node.operand) else 0
    return RARE.get(type(node), 0)


class Style:
    def __init__(self, others: Sequence[str]) -> None:
        """`others` are the lines of the file, but for the one in question."""
        sound = [line for line in others if line.strip() and alone(line)]
        usual = [*sound, *EVERYDAY.split("\n")]
        self.shapes = {run for line in usual for run in runs_of(shape(line), 3)}
        self.phrases = {run for line in sound for run in runs_of(TOKEN.findall(line), 4)}
        code = TEXT.sub(lambda text: text[0] if "{" in text[0] else "", "\n".join(others))
        self.names = set(re.findall(r"[^\W\d]\w*", code))
        self.texts = {text for line in sound for text in TEXT.findall(line)}
        self.arguments = dict(ARGUMENTS)
        self.functions: set[str] = set()
        for name, given in re.findall(r"(?m)^\s*def (\w+)\(([^()*]*)\)", "\n".join(sound)):
            most = given.count(",") + 1 if given.strip() else 0
            self.arguments[name] = most - given.count("=") - ("self" in given), most
            self.functions.add(name)
        self.called = set(re.findall(r"(\w+)\(", "\n".join(others))) | set(vars(builtins))

    @property
    def known(self) -> set[str]:
        return {*self.names, *keyword.kwlist, *ARGUMENTS, "print"}

    def odd_name(self, name: str, own: set[str]) -> float:
        if name in self.names or name in own or name in vars(builtins):
            return 0
        return 1.2 if plainly_meant(name, self.names) else 2

    def odd_call(self, call: ast.Call) -> Iterator[float]:
        name, first = called_name(call), next(iter(call.args), None)
        least, most = self.arguments.get(name, (0, 99))
        if not least <= len(call.args) + len(call.keywords) <= most:
            yield 2.5
        if isinstance(call.func, ast.Name) and name in self.names and name not in self.called:
            yield 1
        if name == "len" and isinstance(first, (ast.BinOp, ast.Compare, ast.BoolOp)):
            yield 1.5
        given_a_test = any(isinstance(given, (ast.Compare, ast.BoolOp)) for given in call.args)
        if given_a_test and (name in ("range", "str", "int") or name in self.functions):
            yield 0.8
        if name == "str" and isinstance(first, ast.BinOp) and any(map(is_text, ast.walk(first))):
            yield 1.5
        if any(keyword.arg not in ("end", "sep", "key", "reverse") for keyword in call.keywords):
            yield 1.5

    def odd_node(self, node: ast.AST, own: set[str], callees: set[ast.AST]) -> float:
        if isinstance(node, ast.Name):
            function = node.id in self.arguments and node.id not in ("str", "int", "float", "count")
            return (2 if function and node not in callees else 0) + self.odd_name(node.id, own)
        if isinstance(node, ast.Attribute) and node.attr in METHODS:
            return 0 if node in callees else 2
        if isinstance(node, ast.Attribute):
            return self.odd_name(node.attr, own)
        if isinstance(node, ast.Call):
            return sum(self.odd_call(node)) if called_name(node) else 3
        if isinstance(node, ast.FunctionDef):
            names = [node.name, *parameters_in(node.args.args)]
            return 0.5 * sum(self.odd_name(name, set()) for name in names)
        return odd_form(node)

    def oddness(self, line: str, tree: ast.AST) -> float:
        nodes = list(ast.walk(tree))
        stored, own = variables_in(nodes), set(parameters_in(nodes))
        own |= {name for name in stored if len(name) == 1 or re.search(rf"for {name} in", line)}
        callees: set[ast.AST] = {node.func for node in nodes if isinstance(node, ast.Call)}
        unusual = sum(run not in self.shapes for run in runs_of(shape(line), 3))
        familiar = sum(run in self.phrases for run in runs_of(TOKEN.findall(line), 4))
        familiar += 2 * sum(text in self.texts for text in TEXT.findall(line))
        odd = sum(self.odd_node(node, own, callees) for node in nodes)
        return odd + 0.3 * unusual - 0.1 * familiar
