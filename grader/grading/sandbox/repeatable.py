"""Make the clock and `random` give the same on every run. It imports nothing of ours."""

from __future__ import annotations

import gc
import os
import sys
import time
from collections.abc import Container, Iterator, Sequence
from datetime import date, datetime, timezone
from types import FrameType
from typing import Any

SETTINGS = "WSGRADE_REPEATABLE"  # In the environment, for a Python that a test starts.
TICK = 1e-4  # Each look at the clock takes this long, so that waiting for it ends.
MOST_DRAWS = 2000
REAL = {name: getattr(time, name) for name in ("sleep", "time", "monotonic")}


def own_name(frame: FrameType) -> str:
    """Return the name of a frame's file, if that is in the work folder."""
    name = frame.f_code.co_filename.removeprefix(clock.folder)
    return "" if name.startswith("<") or os.path.isabs(name) else name


def own_frames(frame: FrameType | None) -> Iterator[FrameType]:
    while frame:
        if own_name(frame):
            yield frame
        frame = frame.f_back


class Clock:
    """Stands where it did as the answers were recorded. A sleep returns at once, and moves it."""

    def __init__(self) -> None:
        self.start = self.passed = self.slept = 0.0
        self.folder = ""
        self.tests: Container[str] = ()  # They may time the program, and wait for it.
        self.began = REAL["monotonic"]()

    def sleep(self, seconds: float) -> None:
        caller, threading = own_name(sys._getframe(1)), sys.modules.get("threading")
        theirs = caller and caller not in self.tests
        if theirs and seconds >= 0 and not (threading and threading.active_count() > 1):
            self.passed, self.slept = self.passed + seconds, self.slept + seconds
        else:
            REAL["sleep"](seconds)
            self.passed += 0 if self.tests else seconds

    def time(self) -> float:
        self.passed += TICK
        real = REAL["monotonic"]() - self.began if self.tests else 0
        return float(self.start + self.passed + real)

    def install(self, start: str) -> None:
        moment = datetime.fromisoformat(start).replace(tzinfo=timezone.utc) if start else None
        self.start = moment.timestamp() if moment else REAL["time"]()
        self.began = REAL["monotonic"]()
        local, text = time.gmtime, time.strftime  # The child's own zone is UTC.
        vars(time).update(
            sleep=self.sleep,
            time=self.time,
            time_ns=lambda: int(self.time() * 1e9),
            perf_counter=lambda: self.time() - self.start,
            monotonic=lambda: REAL["monotonic"]() + self.slept,
            localtime=lambda at=None: local(self.time() if at is None else at),
            gmtime=lambda at=None: local(self.time() if at is None else at),
            strftime=lambda form, at=None: text(form, at or time.gmtime()),
            asctime=lambda at=None, usual=time.asctime: usual(at or time.gmtime()),
            ctime=lambda at=None: time.asctime(time.gmtime(at)),
        )
        # These classes are written in C, and a subclass would show in every repr.
        now: Any = classmethod(lambda kind, tz=None: kind.fromtimestamp(self.time(), tz))
        gc.get_referents(vars(datetime))[0].update(now=now, utcnow=now)
        gc.get_referents(vars(date))[0].update(
            today=classmethod(lambda kind: kind.fromtimestamp(self.time()))
        )


class Dice:
    """Makes `random` give the same on every run."""

    def __init__(self) -> None:
        self.seed: int | None = None
        self.dealt: Sequence[list[float]] = ()
        self.places: dict[object, int] = {}
        self.draws: list[tuple[int, int, float]] = []  # Each one's place, line and value.

    def draw(self) -> float:
        value: float = self.stream.random()
        if len(self.draws) < MOST_DRAWS and (frames := list(own_frames(sys._getframe()))):
            where = tuple((frame.f_code.co_name, frame.f_lasti) for frame in frames)
            place = self.places.setdefault(where, len(self.places))
            if self.dealt[place:] and self.dealt[place]:
                value = self.dealt[place].pop(0)
            self.draws.append((place, frames[0].f_lineno, value))
        return value

    def install(self, seed: int, own_seed: bool) -> None:
        """Unless the instructor seeds it, every way to draw takes the next value of one stream."""
        import random

        self.seed, usual_seed = seed, random.Random.seed
        self.stream: Any = vars(random)["_random"].Random()

        def seeded(own: random.Random, a: Any = None, version: int = 2) -> None:
            a = 0 if a is None or not own_seed else a
            usual_seed(own, f"{a} {seed}" if seed else a, version)

        def below(own: Any, count: int) -> int:
            if count < 2**53:  # A float has that many bits.
                return int(self.draw() * count)
            return int(own._randbelow_with_getrandbits(count))

        changes: dict[str, Any] = {"seed": seeded}
        if not own_seed:
            changes |= {"random": lambda own: self.draw(), "_randbelow": below}
        for name, change in changes.items():
            for kind in (random.Random,) if own_seed else (random.Random, random.SystemRandom):
                setattr(kind, name, change)
        vars(random).update(seed=random._inst.seed, random=random._inst.random)


clock, dice = Clock(), Dice()


def restart() -> None:
    """Put the clock and the dice back as they were, for the next check."""
    clock.passed = 0
    if dice.seed is not None:
        dice.stream.seed(dice.seed)
        sys.modules["random"].seed()
    if numpy := sys.modules.get("numpy.random"):
        numpy.seed(dice.seed or 0)
        vars(numpy.bit_generator)["randbits"] = lambda bits: dice.seed or 0


def settle(folder: str, start: str, seed: int | None, own_seed: bool) -> None:
    """Set the clock and the dice, here and for any Python that is started from here."""
    os.environ[SETTINGS] = repr((folder, start, seed, own_seed))
    clock.folder = folder + os.sep
    clock.install(start)
    if seed is not None:
        dice.install(seed, own_seed)
    restart()
