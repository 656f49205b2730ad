"""One submission, graded by the kit and by three other graders."""

from __future__ import annotations

import json
import shutil
import subprocess
from collections.abc import Iterator
from pathlib import Path

from benchmarks.timing import PEERS, ROOT, Command, Timing, environment, race, report, require
from grader.authoring.folder import load

SUBMISSION = ROOT / "examples" / "right"


def write_checks(work: Path) -> None:
    """Write the same 3 outputs and 12 calls as JSON for the peers, and as an assignment for us."""
    assignment = load("wordsearch")
    cases = [case for case in assignment.cases if not case.hidden]
    calls = [
        (f.name, call.args, call.returns) for f in assignment.functions for call in f.calls[:3]
    ]
    outputs = [(case.input, case.expected) for case in cases]
    (work / "checks.json").write_text(json.dumps({"outputs": outputs, "calls": calls}))
    lines = ['format = 1\ntitle = "15 checks"\nprogram = "wordsearch.py"']
    lines.append("[output]\nanswer_points = 0\nexact_points = 3\n[functions]\npoints = 12")
    for function in assignment.functions:
        lines.append(f"[functions.{function.name}]\nparameters = {function.parameters}")
        for call in function.calls[:3]:
            lines.append(f"[[functions.{function.name}.calls]]")
            lines.append(f"args = {call.args}\nreturns = {call.returns!r}")
    shutil.copytree(SUBMISSION, work / "fifteen/solution")
    (work / "fifteen/assignment.toml").write_text("\n".join(lines))
    (work / "fifteen/public").mkdir()
    for case in cases:
        (work / f"fifteen/public/{case.name}.in").write_bytes(case.input.encode())
        (work / f"fifteen/public/{case.name}.out").write_bytes(case.expected.encode())


def submission(work: Path, name: str, old: str = "", new: str = "") -> Path:
    folder = shutil.copytree(SUBMISSION, work / name)
    shutil.copy(work / "checks.json", folder)
    (folder / "wordsearch.py").write_text(
        (SUBMISSION / "wordsearch.py").read_text().replace(old, new)
    )
    return folder


def all_passed(name: str, timing: Timing) -> bool:
    if name == "Pedal":
        return "passed 15" in timing.printed
    result = json.loads(timing.printed)
    if name == "check50":
        return [check["passed"] for check in result["results"]] == [True] * 15
    return bool(result["score"] == 15)


def measure(kit: Path, work: Path) -> Iterator[bool]:
    write_checks(work)
    record: list[str | Path] = [kit / "wsgrade", "verify", "--rewrite", "-a", work / "fifteen"]
    subprocess.run(record, stdout=subprocess.DEVNULL)
    pedal, check50 = environment("pedal==3.0.4"), environment("check50==3.5.0")
    utils = environment("gradescope-utils==0.5.0")
    peers: dict[str, list[str | Path]] = {
        "Pedal": [pedal / "pedal", "grade", PEERS / "with_pedal.py", "wordsearch.py"],
        "gradescope-utils": [utils / "python", PEERS / "with_gradescope_utils.py"],
        "check50": [
            check50 / "check50",
            "--dev",
            PEERS / "check50",
            "-o",
            "json",
            "--log-level",
            "error",
        ],
    }
    ours: list[str | Path] = [kit / "wsgrade", "check", ".", "--json"]
    commands = peers | {"15 checks": [*ours, "-a", work / "fifteen"]}
    right, wrong = submission(work, "right"), submission(work, "wrong", '"UP"', '"DOWN"')
    for folder, rounds in ((wrong, 1), (right, 21)):
        entries = {name: Command(arguments, folder) for name, arguments in commands.items()}
        times = race(entries, rounds, CHECKS=str(work / "checks.json"))
        for name, timing in times.items():
            require(
                all_passed(name, timing) == (folder == right), f"{name} grades {folder.name} so"
            )

    fastest = min(times[name].seconds for name in peers)
    others = ", ".join(f"{name} {times[name].seconds * 1000:.0f} ms" for name in peers)
    ratio = times["15 checks"].seconds / fastest
    measured = (
        f"{times['15 checks'].seconds * 1000:.0f} ms, {ratio:.2f}x the fastest peer ({others})"
    )
    yield report("15 checks", measured, "at most 0.8x", ratio <= 0.8)
    looping = submission(
        work, "looping", "    size = int(", "    while word:\n        pass\n    size = int("
    )
    loop = race({"loop": Command([*ours, "--quick"], looping)}, 3)["loop"]
    require('"timeout"' in loop.printed, "the loop is found")
    yield report(
        "a loop in `find_word`", f"{loop.seconds:.1f} s", "within 15 s", loop.seconds <= 15
    )
