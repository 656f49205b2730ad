"""Clean environments, and whole processes timed in turn."""

from __future__ import annotations

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from pathlib import Path
from statistics import median
from typing import NamedTuple

ROOT = Path(__file__).resolve().parent.parent
PEERS = ROOT / "benchmarks" / "peers"
ENVIRONMENTS = ROOT / "benchmarks" / ".envs"


class Command(NamedTuple):
    arguments: Sequence[str | Path]
    folder: Path = ROOT
    stdin: Path = Path(os.devnull)


class Timing(NamedTuple):
    seconds: float
    megabytes: float  # Of the largest process.
    printed: str


def environment(requirement: str) -> Path:
    """Return the bin folder of a virtual environment that holds one package."""
    ours = requirement == str(ROOT)
    home = ENVIRONMENTS / ("kit" if ours else requirement)
    if not home.exists():
        subprocess.run([sys.executable, "-m", "venv", home], check=True)
    subprocess.run([home / "bin/pip", "install", "--quiet", requirement], check=True)
    return home / "bin"


def time_once(command: Command, **variables: str) -> Timing:
    clean = {"PATH": os.defpath, "HOME": str(command.folder), **variables}
    with command.stdin.open("rb") as stdin, tempfile.TemporaryFile() as stdout:
        started = time.perf_counter()
        process = subprocess.Popen(
            command.arguments, cwd=command.folder, env=clean, stdin=stdin, stdout=stdout
        )
        _, process.returncode, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - started
        stdout.seek(0)
        return Timing(seconds, usage.ru_maxrss / 1024, stdout.read().decode())


def race(commands: dict[str, Command], rounds: int, **variables: str) -> dict[str, Timing]:
    """Return each command's median. They take turns, so a slow spell hits them all alike."""
    laps = [
        {name: time_once(c, **variables) for name, c in commands.items()} for _ in range(rounds)
    ]
    return {
        name: laps[-1][name]._replace(seconds=median(lap[name].seconds for lap in laps))
        for name in commands
    }


def require(fact: bool, what: str) -> None:
    """A fast wrong answer is no result."""
    if not fact:
        sys.exit(f"benchmark stopped: expected that {what}")


def report(work: str, measured: str, target: str, met: bool) -> bool:
    print(f"| {work} | {measured} | {target} | {'yes' if met else 'NO'} |", flush=True)
    return met
