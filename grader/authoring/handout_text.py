"""The parts of a handout that come from the settings, so that it always says what is graded."""

from __future__ import annotations

import re

from grader.authoring.starter import call_text, literal, signature
from grader.grading.assignment import Assignment
from grader.grading.checks.rules import rule_names
from grader.grading.errors import GraderError
from grader.grading.result import rounded
from grader.text import listed

BANS = {
    "lists": "**No lists**: no `[a, b]` and no list comprehension.",
    "tuples": "**No tuples**: no `(a, b)`, `a, b = b, a`, `return row, column` or `*args`."
    ' `"%s %s" % (a, b)` has a tuple in it too, so use an f-string.',
    "slices": "**No slices**: `word[2]` is fine, but `word[1:3]` and `word[::-1]` are not.",
    "guard": 'Define `main`, and call it only under `if __name__ == "__main__":`.',
}
EARNED_BY = {
    "Output": "Each case, yours or hidden, on which `diff` finds no difference.",
    "Answers": 'Each right answer, on your cases and on hidden ones. Saying "not found" for'
    " everything earns nothing.",
    "Exact output": "Each case on which `diff` finds no difference, and the program ends without"
    " an error.",
    "Functions": "Each right result when we call your functions directly.",
    "Enough tests": "{tests.asserts_per_function} different asserts in `{tests.file}` for every"
    " function that returns a value. That includes your own, unless they read input.",
    "Good tests": "Each bug of ours that your asserts catch. An assert counts only if it passes on"
    " a correct function.",
    "Rules": "An equal share for each rule about your code that you keep.",
}


def in_code(names: list[str]) -> str:
    return listed(f"`{name}`" for name in names)


def example(assignment: Assignment) -> str:
    case = next(case for case in assignment.cases if not case.hidden)
    given, expected = (
        text.replace("\r\n", "\n").rstrip("\n") for text in (case.input, case.expected)
    )
    return (
        f"For this input (`{case.name}.in`):\n\n```\n{given}\n```\n\n"
        f"your program prints exactly this (`{case.name}.out`):\n\n```\n{expected}\n```"
    )


def functions(assignment: Assignment) -> str:
    parts = []
    for function in assignment.functions:
        call = next(call for call in function.calls if not call.hidden)
        parts.append(
            f"**`{signature(function)}`**\\\n{function.about}\\\n"
            f"`{call_text(function, call)}` returns `{literal(call.returns)}`."
        )
    return "\n\n".join(parts)


def rules(assignment: Assignment) -> str:
    settings, limits = assignment.rules, assignment.limits
    texts = dict(BANS)
    if settings.banned_calls:
        texts["calls"] = f"**Do not call** {in_code(settings.banned_calls)}."
    allowed = settings.allowed_imports
    texts["imports"] = f"**Import only** {in_code(allowed)}." if allowed else "**Import nothing.**"
    items = [texts[rule] for rule in rule_names(settings)]
    items.append(
        f"Each run gets {limits.cpu_seconds:g} s of processor time, {limits.wait_seconds:g} s of"
        f" waiting, {limits.memory_mb} MB of memory and {limits.output_kb} KB of output. After two"
        " runs pass a limit, the remaining runs of that program or function are skipped."
    )
    files = [assignment.program] + [assignment.tests.file] * assignment.has_tests
    return f"These apply to {in_code(files)}.\n\n" + "\n".join(f"- {item}" for item in items)


def rubric(assignment: Assignment) -> str:
    output, tests, points = assignment.output, assignment.tests, assignment.points
    worth = {"Answers": output.answer_points, "Exact output": output.exact_points}
    if output.all_or_nothing:
        worth = {"Output": points["output"]}
    worth |= {
        "Functions": points["functions"],
        "Enough tests": tests.count_points,
        "Good tests": tests.bug_points,
        "Rules": points["rules"],
    }
    lines = [
        f"| {part} | {rounded(amount)} | {EARNED_BY[part].format(tests=tests)} |"
        for part, amount in worth.items()
        if amount
    ]
    total = f"| **Total** | **{assignment.max_score}** | |"
    return "\n".join(["| Part | Points | What earns them |", "| --- | --: | --- |", *lines, total])


def checking(assignment: Assignment) -> str:
    case = next(case.name for case in assignment.cases if not case.hidden)
    run = f"python3 {assignment.program} < {case}.in"
    commands = [run, f"{run} | diff - {case}.out"]
    commands += [f"python3 {assignment.tests.file}"] * assignment.has_tests + ["python3 check.pyz"]
    return (
        "```\n" + "\n".join(commands) + "\n```\n\n"
        "`diff` prints nothing when your output is right. `check.pyz` runs every public check,"
        " names each mistake, and says what only the server grades. On Windows, use Command Prompt,"
        " type `py` for `python3`, and let `check.pyz` do the comparing."
    )


def handout_markdown(assignment: Assignment, template: str) -> str:
    """Fill in each {{name}}. What is graded is added at the end if the template leaves it out."""
    writers = [example, functions, rules, rubric, checking]
    parts = {"title": assignment.title} | {write.__name__: write(assignment) for write in writers}
    template = template.replace("\r\n", "\n")
    used = re.findall(r"\{\{\s*(\w+)\s*\}\}", template)
    for name in set(used) - parts.keys():
        raise GraderError(f"handout.md has {{{{{name}}}}}, which is not one of {', '.join(parts)}")
    for name in ("functions", "rules", "rubric"):
        if parts[name] and name not in used:
            template += f"\n## {name.capitalize()}\n\n{{{{{name}}}}}\n"
    return re.sub(r"\{\{\s*(\w+)\s*\}\}", lambda found: parts[found[1]], template)
