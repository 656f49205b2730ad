"""The parts of a handout that come from the settings, so that it always says what is graded."""

from __future__ import annotations

import re
import shlex
from collections.abc import Iterator, Sequence

from grader.authoring.starter import call_text, literal, signature
from grader.model.assignment import Assignment
from grader.model.errors import GraderError
from grader.model.result import rounded
from grader.score.rules import rule_names
from grader.text import listed

CODE = r"(?sm)(?P<code>^(?P<fence>```+|~~~+).*?^(?P=fence)|(?P<ticks>`+)[^`\n][^\n]*?(?P=ticks))"
FIELD = re.compile(CODE + r"|\{\{\s*(?P<name>\w+)\s*\}\}")
ADDED = {
    "example": "Example",
    "functions": "Functions",
    "rules": "Rules",
    "checking": "Checking your work",
    "rubric": "Grading",
}
BANS = {
    "lists": "**No lists**: no `[a, b]` and no list comprehension.",
    "tuples": "**No tuples**: no `(a, b)`, `a, b = b, a`, `return row, column` or `*args`."
    ' `"%s %s" % (a, b)` has a tuple in it too, so use an f-string.',
    "slices": "**No slices**: `word[2]` is fine, but `word[1:3]` and `word[::-1]` are not.",
    "dictionaries": "**No dictionaries**.",
    "comprehensions": "**No comprehensions**, and no generator expressions.",
    "while": "**No `while` loops**.",
    "for": "**No `for` loops**.",
    "recursion": "**No recursion**: no function may call itself, even through another.",
    "global": "**No `global`**.",
    "break": "**No `break`**.",
    "guard": 'Define `main`, and call it only under `if __name__ == "__main__":`.',
}
ANSWERS = "Each right line, in order, on your cases and on hidden ones. Extra lines count against."
EARNED_BY = {
    "Output": "Each case, yours or hidden, on which `{diff}` finds no difference.",
    "Answers": "{answers}",
    "Exact output": "Each case on which `{diff}` finds no difference, and the program ends without"
    " an error.",
    "Functions": "Each right result when we call your functions directly.",
    "Enough tests": "{asserts} in `{tests.file}` for every"
    " function that returns a value. That includes your own, unless they read input.",
    "Good tests": "Each bug of ours that your asserts catch. An assert counts only if it passes on"
    " a correct function.",
    "By hand": "What your instructor gives on reading your work.",
    "Rules": "An equal share for each rule about your code that you keep.",
}


def in_code(names: Sequence[str]) -> str:
    return listed(f"`{name}`" for name in names)


def span(code: str) -> str:
    return f"`` {code} ``" if "`" in code else f"`{code}`"


def as_prose(text: str) -> str:
    """Keep stars and underscores as they are written. Only `code` is read as Markdown."""
    return re.sub(
        r"`[^`]*`|([*_\[\]<\\&])", lambda found: f"\\{found[1]}" if found[1] else found[0], text
    )


def example(assignment: Assignment) -> str:
    case = next((case for case in assignment.cases if not case.hidden), None)
    if case is None:
        return ""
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
        where = f", in `{function.file}`" if function.file else ""
        lines = [
            f"**`{signature(function)}`**{where}",
            as_prose(function.about),
            f"{span(call_text(function, call))} returns {span(literal(call.returns))}.",
        ]
        parts.append("\\\n".join(filter(None, lines)))
    return "\n\n".join(parts)


def rules(assignment: Assignment) -> str:
    settings, limits = assignment.rules, assignment.limits
    texts = dict(BANS)
    if settings.banned_calls:
        texts["calls"] = f"**Do not call** {in_code(settings.banned_calls)}."
    allowed = settings.allowed_imports
    texts["imports"] = f"**Import only** {in_code(allowed)}." if allowed else "**Import nothing.**"
    for function, needed in settings.required.items():
        texts |= {f"{function} {c}": f"**`{function}` must use {c}**." for c in needed}
    items = [texts[rule] for rule in rule_names(settings)]
    items.append(
        f"Each run gets {limits.cpu_seconds:g} s of processor time, {limits.wait_seconds:g} s of"
        f" waiting, {limits.memory_mb} MB of memory and {limits.output_kb} KB of output. After two"
        " runs pass a limit, the remaining runs of that program or function are skipped."
    )
    return f"These apply to {in_code(assignment.handed_in)}.\n\n" + "\n".join(
        f"- {item}" for item in items
    )


def policies(assignment: Assignment) -> Iterator[str]:
    """Yield a paragraph for each setting that moves a grade after the checks."""
    if assignment.late.percent_per_day:
        late = assignment.late
        grace = f", after {late.grace_minutes:g} minutes' grace" if late.grace_minutes else ""
        cap = f", up to {late.max_percent:g}%" if late.max_percent < 100 else ""
        yield (
            f"\nLate work loses {late.percent_per_day:g}% of the total for each day or part of a "
            f"day{grace}{cap}."
        )
    bans = assignment.rules.banned or assignment.rules.banned_calls or assignment.rules.required
    if bans and assignment.fairness.forfeit_functions and assignment.functions:
        yield (
            "\nA required function that breaks a rule, itself or in a helper of yours, earns "
            "none of its points for functions."
        )
    if bans and assignment.fairness.cap is not None:
        yield f"\nWork that uses something banned scores {assignment.fairness.cap:g} at most."
    if assignment.fairness.catch_hard_coding:
        yield "\nAnswers that are written into the code, and not worked out, earn nothing."
    if assignment.mending.enabled:
        prices = assignment.mending
        in_tests = f" One in your tests costs {prices.test_slip_points:g}, from the tests' points."
        yield (
            "\nIf a slip such as a missing colon or a misspelt name stops your program, we "
            "mend it in"
            f" a copy, grade the copy, and take off {prices.slip_points:g} points."
            f"{in_tests if assignment.has_tests else ''} We mend at most three slips, and "
            "never your"
            " logic. Past that, only the functions that Python can read are graded."
        )


def diff_command(assignment: Assignment) -> str:
    return "diff -wB" if assignment.output.ignore_whitespace else "diff"


def rubric(assignment: Assignment, answers: str) -> str:
    output, tests, points = assignment.output, assignment.tests, assignment.points
    needed = tests.asserts_per_function
    asserts = "An assert" if needed == 1 else f"{needed} different asserts"
    worth = {"Answers": output.answer_points, "Exact output": output.exact_points}
    if output.all_or_nothing:
        worth = {"Output": points["output"]}
    worth |= {
        "Functions": points["functions"],
        "Enough tests": tests.count_points,
        "Good tests": tests.bug_points,
        "Rules": points["rules"],
        "By hand": assignment.manual_points,
    }
    words = {"tests": tests, "asserts": asserts, "answers": answers}
    lines = [
        f"| {part} | {rounded(amount)} | "
        f"{EARNED_BY[part].format(**words, diff=diff_command(assignment))} |"
        for part, amount in worth.items()
        if amount
    ]
    total = f"| **Total** | **{assignment.total}** | |"
    return "\n".join(
        [
            "| Part | Points | What earns them |",
            "| --- | --: | --- |",
            *lines,
            total,
            *policies(assignment),
        ]
    )


def checking(assignment: Assignment) -> str:
    commands, advice = [], ""
    if case := next((case.name for case in assignment.cases if not case.hidden), ""):
        run = f"python3 {assignment.program} < {shlex.quote(case + '.in')}"
        commands += [run, f"{run} | {diff_command(assignment)} - {shlex.quote(case + '.out')}"]
        advice = "`diff` prints nothing when your output is right. "
    if assignment.has_tests:
        commands.append(f"python3 {assignment.tests.file}")
    return (
        "```\n" + "\n".join([*commands, "python3 check.pyz"]) + f"\n```\n\n{advice}"
        "`check.pyz` runs every public check, names each mistake, and says what only the server"
        " grades. On Windows, use Command Prompt, type `py` for `python3`, and let `check.pyz` do"
        " any comparing."
    )


def handout_markdown(assignment: Assignment, template: str, from_pack: dict[str, str]) -> str:
    """Fill in each {{name}}. What is graded is added at the end if the template leaves it out."""
    parts = {
        "title": assignment.title,
        "files": in_code(assignment.handed_in),
        "example": example(assignment),
        "functions": functions(assignment),
        "rules": rules(assignment),
        "checking": checking(assignment),
        "rubric": rubric(assignment, from_pack.get("answers", ANSWERS)),
        **from_pack,
    }
    # A comment is a note for staff. Inside code, it is an example like any other.
    template = re.sub(
        rf"{CODE}|<!--.*?-->", lambda found: found["code"] or "", template.replace("\r\n", "\n")
    )
    used = {found["name"] for found in FIELD.finditer(template) if found["name"]}
    if unknown := used - parts.keys():
        raise GraderError(
            f"handout.md has {{{{{min(unknown)}}}}}, which is not one of {', '.join(parts)}"
        )
    for name, heading in ADDED.items():
        if parts[name] and name not in used:
            template += f"\n## {heading}\n\n{{{{{name}}}}}\n"
    for name in (name for name in ADDED if not parts[name]):  # A heading with nothing under it.
        template = re.sub(rf"(?m)^#+ .*\n\s*\{{\{{{name}\}}\}}\n(?=\s*(#|\Z))", "", template)
    return FIELD.sub(lambda found: found["code"] or parts[found["name"]], template)
