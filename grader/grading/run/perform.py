"""Run cases and calls on a program, noting what happens but not judging it."""

from __future__ import annotations

import ast
from collections.abc import Sequence
from functools import lru_cache
from types import CodeType
from typing import Any

from grader.grading.model.check import NOT_RUN, Call, Case, CaseRun, Ending, Observation
from grader.grading.model.verdict import Start
from grader.grading.run.jobs import ProgramRunner, Run
from grader.grading.run.records import read_literal
from grader.grading.sandbox.jobs import RunCalls, RunProgram
from grader.grading.sandbox.records import Asked, Called, Ran, Used
from grader.grading.sandbox.values import LONGEST_LITERAL

USUAL_STRING = 10_000


def start_case(runs: ProgramRunner, case: Case, trips: int = 0, **job: Any) -> Run:
    cpu, wait = runs.limits.of(case.name, case.input)
    job = {"cpu_seconds": cpu, "wait_seconds": wait} | job
    return runs.run(RunProgram(list(case.argv), trips), case.input, hidden=case.hidden, **job)


def run_case(runs: ProgramRunner, case: Case, trips: int = 0) -> Observation:
    """Each case has a child of its own, so all that the child prints is the case's output."""
    return seen_in(start_case(runs, case, trips), runs, case)


def seen_in(run: Run, runs: ProgramRunner, case: Case) -> Observation:
    encoded = run.printed.encode(errors="replace")
    prompts = [
        (len(encoded[:at].decode(errors="ignore")), text) for at, text in run.recorded(Asked)
    ]
    draws = [draw for used in run.recorded(Used) for draw in used.draws]
    seen = Observation(run.printed, run.ending, prompts=prompts, draws=draws)
    if run.ending.hit_limit or not run.recorded(Ran):
        return seen
    raised, status, written, has_read, errors, _ = run.recorded(Ran)[-1]
    return seen._replace(
        ending=runs.raised(raised) if raised.error else run.ending,
        written=dict(written),
        status=status if runs.assignment.output.exit_status else 0,
        unread=bool(case.input.strip()) and not has_read,
        errors=errors if any(one.errors for one in (case, *runs.assignment.cases)) else "",
    )


def is_silent(seen: Observation) -> bool:
    return seen.ending == Ending() and not (seen.printed or seen.written or seen.status)


def run_once(runs: ProgramRunner, case: Case) -> Observation:
    if not runs.allows(case.function):
        return NOT_RUN
    seen = run_case(runs, case)
    if not seen.ending.hit_limit:
        return seen
    runs.charge(case.function, runs.limits.of(case.name, case.input), seen.ending)
    # Endless output says nothing more after its first part.
    beginning = seen.printed[: 2 * len(case.expected) + 2000]
    return seen._replace(printed=beginning.rpartition("\n")[0])


def run_with_either_ending(runs: ProgramRunner, case: Case) -> CaseRun:
    with_lf = case._replace(input=case.input.replace("\r\n", "\n"))
    seen = run_once(runs, case)
    is_right = seen.ending.finished and case.answered(seen) == case
    if is_right or with_lf == case or seen is NOT_RUN:
        return CaseRun(case, seen)
    return CaseRun(case, seen, run_once(runs, with_lf))


def run_first(runs: ProgramRunner, case: Case) -> tuple[CaseRun, Start]:
    """If the program is silent, find out whether calling main makes it speak."""
    run, start = run_with_either_ending(runs, case), runs.start
    if run.seen.ending.hit_limit and not runs.program.main.guarded:
        return run, start._replace(importable=False)  # An import would hit the same limit.
    silent = all(is_silent(seen) for seen in (run.seen, run.with_lf) if seen)
    if not silent or "main" not in runs.program.functions:
        return run, start
    helped = start._replace(call_main=True)
    retry = run_with_either_ending(runs.started(helped), case)
    seen = retry.with_lf or retry.seen
    return (retry, helped) if seen.printed or seen.written else (run, start)


def run_cases(runs: ProgramRunner, cases: Sequence[Case]) -> tuple[list[CaseRun], Start]:
    if not cases:
        return [], runs.start
    first, start = run_first(runs, cases[0])
    runs = runs.started(start)
    return [first, *(run_with_either_ending(runs, case) for case in cases[1:])], start


@lru_cache(maxsize=1024)
def compiled_call(code: str) -> CodeType:
    tree = ast.parse(code, mode="eval")
    for node in ast.walk(tree):
        if isinstance(node, ast.Set):  # Python writes one in any order, and no grade may vary.
            node.elts.sort(key=ast.dump)
    return compile(tree, "<check>", "eval")


def room_for_a_string(call: Call) -> int:
    """A longer one is cut. Stored answers may themselves have been cut at the usual length."""
    if call.returns is ...:  # Its answer is being recorded.
        return LONGEST_LITERAL
    longer = isinstance(call.returns, str) and len(call.returns) > USUAL_STRING
    return len(call.returns) + 1 if longer else USUAL_STRING


def start_calls(runs: ProgramRunner, calls: Sequence[Call], **job: Any) -> Run:
    planned = [(call.function, compiled_call(call.code)) for call in calls]
    task = RunCalls(planned, max(map(room_for_a_string, calls)))
    return runs.run_imported(task, 2 * len(calls), hidden=calls[0].hidden, **job)


def observation_of(called: Called, runs: ProgramRunner) -> Observation:
    ending = runs.raised(called.raised) if called.found else Ending("missing")
    plain, value = read_literal(called.literal)
    return Observation(called.printed, ending, called.kind, value, plain)


def run_calls(runs: ProgramRunner, calls: Sequence[Call]) -> tuple[list[Observation], Start]:
    """The shown calls share a child, and the hidden ones another. If a call ends it, start anew."""
    seen: dict[int, Observation] = {}
    for hidden in (False, True):
        waiting = [index for index, call in enumerate(calls) if call.hidden == hidden]
        while waiting := [i for i in waiting if runs.allows(calls[i].function)]:
            run = start_calls(runs, [calls[index] for index in waiting])
            runs = runs.started(run.start)
            done = [observation_of(called, runs) for called in run.recorded(Called)]
            seen.update(zip(waiting, [*done, Observation(ending=run.early_ending)]))
            for index in waiting[len(done) :][:1]:
                runs.charge(calls[index].function, runs.limits.of(""), run.early_ending)
            waiting = waiting[len(done) + 1 :]
    return [seen.get(index, NOT_RUN) for index in range(len(calls))], runs.start
