"""Test each claim of a report with plain Python. It shares no code with grader/.

A report is the JSON result as staff see it. Each method yields the claims that are false.
"""

import ast
import re

from support.audit.plain_runs import Check, PlainRuns, checks_in

PROGRAM, NO_LINE = "the program", "(no such line)"
STOPPED = ("TimeoutError", "MemoryError", "OSError", "RecursionError")
LIMITS = ("timeout", "memory-limit", "output-limit")
LAYOUT = ("prompt", "extra-output", "trailing-space", "blank-line", "wording")
# These say where something stands in the source, and need no run.
OF_THE_SOURCE = ("banned-construct", "not-written", "missing-function", "wrong-signature")
OF_THE_SOURCE += ("no-main-guard", "missing-construct", "missing-file", "syntax-error")


def is_in(shown, *texts):
    """A report cuts what is long, and spells out what cannot be seen."""
    shown = re.sub(r"\.\.\. \(\d+ characters\)$", "", shown)
    pattern = "(?s)" + ".*".join(map(re.escape, shown.split("...")))
    spelt = (text.replace("\r", "\\r").replace("\t", "\\t") for text in texts)
    return any(
        re.search(pattern, own) for text in spelt for own in (text, text.replace("\n", "\\n"))
    )


def spans_in(text):
    """Return the lines of each function and method."""
    tops = ast.parse(text).body
    named = [(top.name, top) for top in tops if isinstance(top, ast.FunctionDef)]
    for owner in (top for top in tops if isinstance(top, ast.ClassDef)):
        named += [(f"{owner.name}.{f.name}", f) for f in owner.body if hasattr(f, "args")]
    return {name: range(node.lineno, node.end_lineno + 1) for name, node in named}


def as_graded(files, program, findings):
    """Return the copy that the report says it graded, or None if it does not say all of it."""
    files = dict(files)
    for found in findings:
        pair = re.fullmatch(r"you wrote  (.*)\nwe graded  (.*)", found["example"])
        if found["mended"] and pair and found["code"] == "missing-function":
            old, new = (re.search(r"(\w+)\(", line)[1] for line in pair.groups())
            files = {name: re.sub(rf"\b{old}\b", new, text) for name, text in files.items()}
        elif found["mended"] and pair and len(found["lines"]) == 1 and "\\n" not in pair[0]:
            lines = files[found["file"]].split("\n")
            lines[found["line"] - 1] = pair[2].replace("(nothing)", "")
            files[found["file"]] = "\n".join(lines)
        elif found["mended"] or found["code"] == "syntax-error":
            return None
        if found["form"] == "never called":
            files[program] += "\nmain()\n"
    return files


class Audit:
    def __init__(self, report, files, folder, with_hidden=True):
        self.report, self.files, self.findings = report, files, report["findings"]
        self.program, self.checks = checks_in(folder, with_hidden)
        graded = as_graded(files, self.program, self.findings) if self.program in files else None
        self.runs = graded and PlainRuns(self.program, self.checks, graded)

    def false_claims(self):
        claims = [*self.quotes()]
        if self.runs:
            claims += self.progress()
            for number, found in enumerate(self.findings, 1):
                tests = (self.example, self.calls, self.line, self.cost, self.command)
                for test in tests if not found["mended"] else [self.mend]:
                    claims += [f"{test.__name__}: finding {number}, {why}" for why in test(found)]
        titles = [(f["title"], f["file"], f["line"] or f["function"]) for f in self.findings]
        return claims + [f"twice: {title}" for title in set(titles) if titles.count(title) > 1]

    def own_checks(self, found):
        """Return those that it cost points on, and the one that its example comes from."""
        names = [*found["checks"], *re.findall(r"\AIn (.*):", found["example"])]
        return [self.checks[name] for name in names if name in self.checks]

    def with_lf(self, check):
        return check._replace(code=check.code.replace("\r\n", "\n"))

    def runs_of(self, found):
        checks = self.own_checks(found)
        return [
            self.runs.seen(check) for check in dict.fromkeys([*checks, *map(self.with_lf, checks)])
        ]

    def quotes(self):
        for place, quote in self.report["quotes"].items():
            file, _, line = place.rpartition(":")
            if file in self.files and not is_in(quote, self.files[file].split("\n")[int(line) - 1]):
                yield f"quote: {place} is not {quote}"

    def fails_by_itself(self, check):
        """A test that stops at some other name that is missing says nothing of this function."""
        seen, own = self.runs.seen(check), check.function.rpartition(".")[2]
        lacks = (
            seen["error"] in ("AttributeError", "ImportError", "NameError") and "lines" not in seen
        )
        return not self.runs.passes(check) and not (lacks and own not in seen["message"])

    def progress(self):
        for name, state in self.report.get("progress", {}).items():
            checks = self.runs.of("" if name == PROGRAM else name)
            never_called = name == PROGRAM and any(
                f["form"] == "never called" for f in self.findings
            )
            if state.startswith("wrong") and not (
                never_called or any(map(self.fails_by_itself, checks))
            ):
                yield f"progress: {name} passes its checks, and is called wrong"
            if state == "works" and not all(map(self.runs.passes, checks)):
                yield f"progress: {name} fails a check, and is said to work"
            for found in self.findings if state == "works" else ():
                lines = spans_in(self.runs.files.get(found["file"], "")).get(name, ())
                if found["function"] == name or (found["line"] in lines and not found["mended"]):
                    yield f"progress: {name} is said to work, and has a finding in it"

    def example(self, found):
        runs, checks = self.runs_of(found), self.own_checks(found)
        given = [text for s in runs for text in (s["out"], s["value"], *s["prompts"])]
        given += [call[3] for seen in runs for call in seen["calls"]]
        given += [f"nothing ({seen['error']})" for seen in runs]
        wanted = [text for check in checks for text in (check.expected, check.code)]
        for kind, text in re.findall(r"(?m)^(expected|you gave)  (.*)", found["example"]):
            texts = wanted if kind == "expected" else given
            if not (text.startswith("(no ") or is_in(text.strip('"'), *texts)):
                yield f"{kind} {text} is in no run"
        for call, result in re.findall(
            r"(?m)^(?!after |when )(.*\)) returns (.*), and should", found["example"]
        ):
            imports = "\n".join(re.findall(r"(?m)^(?:from|import) .*", checks[0].code))
            seen = self.runs.seen(Check("", "call", f"{imports}\nresult = {call}", ""))
            if seen["error"] != "NameError" and not is_in(result, seen["value"]):
                yield f"{call} does not return {result}"
        if re.match(r"after (\w+\.)?(\w+)\(.*\), \1\2\(", found["example"]):
            owner = re.match(r"after (\w*)", found["example"])[1]
            if f"{owner}.py" in self.files:
                yield "one call to a function has no bearing on the next"
        held = "".join(re.findall(r"(?m)^where .*", found["example"]))
        next_name = r"(?=(?:,| and) [\w.]+ (?:is|has no) |$)"
        for name, value in re.findall(rf"([\w.]+) is (.*?)(?: \(\d+ \w+\))?{next_name}", held):
            values = [seen.get("held", {}).get(name, "") for seen in runs]
            if not (value.startswith("a ") or is_in(value, *values)):
                yield f"{name} did not hold {value}"
        for name in re.findall(r"(\w+) has no value", held):
            if not any(name in seen.get("unset", ()) for seen in runs):
                yield f"{name} had a value"

    def calls(self, found):
        made = (
            [call for seen in self.runs_of(found) for call in seen["calls"]]
            if found["calls"]
            else []
        )
        if found["calls"] and found["code"] in LAYOUT:
            yield "calls are listed, though no value is wrong"
        for text in filter(None, found["calls"].split("\n")):
            parts = re.fullmatch(
                r"line (\d+): .*?(\w+)\((.*)\) (gave (.*?)|crashed)( +<- wrong)?", text
            )
            if not parts:
                yield f"{text} has no line"
            elif not any(
                [name, line] == [parts[2], int(parts[1])]
                and (not result or is_in(parts[3], ", ".join(given)) or "<a " in parts[3])
                and (not result or is_in(parts[5] or "None", result) or "<a " in parts[5])
                for name, line, given, result in made
            ):
                yield f"{text} was not made"

    def without_fix(self, found):
        """Return the repaired program with this finding's lines put back, if that can be done."""
        files = self.runs.files | self.report["repaired"]
        text = "\n" + files[found["file"]]
        changes = re.findall(r"((?:^-.*\n)*)((?:^\+.*\n)*)", found["fix"] + "\n", re.M)
        for old, new in reversed([pair for pair in changes if any(pair)]):
            old, new = ("\n" + re.sub(r"(?m)^.", "", part) for part in (old, new))
            if text.count(new) != 1:
                return None
            text = text.replace(new, old)
        return files | {found["file"]: text[1:]}

    def line(self, found):
        if not found["line"] or found["code"] in OF_THE_SOURCE or found["file"] not in self.files:
            return
        text = self.runs.files[found["file"]].split("\n")[found["line"] - 1]
        if "fix" in found:
            taken = re.findall(r"(?m)^-(.*)", found["fix"])
            if (
                taken
                and not any(is_in(line, text) for line in taken)
                and found["fix"].count("\n") < 2
            ):
                yield "the fix does not change its line"
            repaired = self.report.get("repaired", {}).get(found["file"])
            if (
                repaired
                and taken
                and repaired.split("\n").count(text)
                == self.runs.files[found["file"]].split("\n").count(text)
                and taken[0] == text
                and found["fix"].count("\n") == 1
            ):
                yield "the repaired program has that line as it was"
            files = repaired and self.without_fix(found)
            if files and all(map(self.runs.on(files).passes, self.checks.values())):
                yield "every check passes without the fix"
        elif found["code"] == "no-strip":
            mended = self.runs.files[found["file"]].replace(
                text, text.replace("input()", "input().strip()")
            )
            runs = self.runs.on(self.runs.files | {found["file"]: mended})
            if all(runs.outcome(c) == self.runs.outcome(c) for c in self.own_checks(found)):
                yield "to strip there changes nothing"
        elif found["code"] in ("crash", "extra-input") and self.own_checks(found):
            crashed_on = [seen.get("lines", [0])[-1] for seen in self.runs_of(found)]
            if found["line"] not in crashed_on:
                yield "no run crashed there"

    def shows(self, found, check):
        """Return whether a check's own run has the mistake in it."""
        seen, code, function = self.runs.seen(self.with_lf(check)), found["code"], found["function"]
        out, name = seen["out"], function.rpartition(".")[2]
        if self.runs.passes(check) and found["form"] != "never called":
            # An answer that is right by luck earns nothing, and the check must say so.
            mark = next(mark for mark in self.report["checks"] if mark["name"] == check.name)
            others = self.runs.of(check.function)
            return mark["detail"].startswith("No points") and not all(map(self.runs.passes, others))
        if "fix" in found or code in OF_THE_SOURCE:  # A fix was tried on each check.
            return True
        if code in ("crash", "extra-input"):
            errors = (seen["error"], self.runs.seen(check)["error"])
            return any(errors) and (found["error"] or "EOFError") in (*errors, "")
        if code in LIMITS:
            return seen["error"] in STOPPED or self.runs.seen(check)["error"] in STOPPED
        if code == "prints-not-returns":
            return name in seen.get("printers", ()) or check.function == function
        if (code, found["form"]) == ("wrong-type", "none"):
            results = [result for own, _, _, result in seen["calls"] if own == name]
            return "None" in results or check.function == function
        if code == "prompt" and found["form"] != "printed":
            return bool(seen["prompts"]) or found["form"] == "missing"
        if code == "trailing-space":
            return bool(re.search(r"(?m)[ \t]$|[ \t]'$", out + seen["value"]))
        if code == "extra-output":
            return not set(out.split("\n")) <= set(check.expected.split("\n")) or len(out) > len(
                check.expected
            )
        return name in seen["entered"] or not name or name == check.function

    def cost(self, found):
        if found["code"] in ("banned-construct", "hard-coded", "missing-construct", "not-run"):
            return
        costly = [check for check in self.own_checks(found) if found["costs"].get(check.name)]
        if innocent := [check.name for check in costly if not self.shows(found, check)]:
            yield f"{innocent[0]} does not show it"

    def command(self, found):
        if not found["command"] or found["code"] in LIMITS or found["code"] == "wrong-test":
            return
        out, err, _ = self.runs.in_folder(self.runs.files, found["command"])
        given = re.search(r"(?m)^you gave  (?!\(no |nothing \()(.*)", found["example"])
        if found["error"] and found["error"] not in err:
            yield f"{found['command']} does not raise {found['error']}"
        elif given and not is_in(given[1].strip("'\""), out, repr(out)):
            yield f"{found['command']} does not print {given[1]}"
        elif not err and any(out == check.expected for check in self.own_checks(found)):
            yield f"{found['command']} prints what it should"

    def mend(self, found):
        if found["code"] == "misspelt-name":
            runs = PlainRuns(self.program, self.checks, self.runs.files)
            seen = runs.seen(next(iter(runs.of("")), Check("", "", "", "")))
            if (
                seen["error"]
                and found["line"] in seen.get("lines", ())
                and not found["points"] <= 5
            ):
                yield "the mended line fails too"
