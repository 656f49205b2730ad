"""Set the date and the dice, where recorded answers depend on them. It imports nothing of ours."""

from __future__ import annotations

import copyreg
import datetime
import os
import sys
import time
from collections.abc import Container, Iterator
from itertools import count
from types import FrameType, MethodType
from typing import Any

SHIFT = "WSGRADE_SHIFT"  # In the environment, so that a Python that a test starts has our date.
MOST_DRAWS = 50
SHOWN = (int, float, str, range, list, tuple)
REAL = dict(vars(time))


def own_frames() -> Iterator[FrameType]:
    frame: FrameType | None = sys._getframe()
    while frame:
        if frame.f_code.co_filename in clock.files:
            yield frame
        frame = frame.f_back


class StandIn(type):
    """datetime is written in C. A class of this kind makes real ones, and passes for their type."""

    def __call__(cls, *given: Any, **named: Any) -> Any:
        return type.__call__(vars(cls).get("real", cls), *given, **named)

    def __instancecheck__(cls, value: Any) -> bool:
        return type.__instancecheck__(vars(cls).get("real", cls), value)

    def __subclasscheck__(cls, kind: Any) -> bool:
        return type.__subclasscheck__(vars(cls).get("real", cls), kind)

    def __eq__(cls, other: object) -> bool:
        return other is cls or other is vars(cls).get("real")

    __hash__ = type.__hash__


class Clock:
    """Each clock is the real one, moved on by any sleep that was skipped. The date may be set."""

    def __init__(self) -> None:
        self.files: Container[str] = ()  # The program's own.
        self.start: float | None = None
        self.shift = self.slept = 0.0
        self.was_read = False

    def sleep(self, seconds: float) -> None:
        """Other threads, and whatever a library or a test waits for, need time really to pass."""
        threading, caller = sys.modules.get("threading"), sys._getframe(1).f_code.co_filename
        if (
            caller in self.files
            and seconds >= 0
            and not (threading and threading.active_count() > 1)
        ):
            self.slept += seconds
        else:
            REAL["sleep"](seconds)

    def time(self) -> float:
        self.was_read = self.was_read or any(own_frames())
        return float(REAL["time"]() + self.shift + self.slept)

    def install(self) -> None:
        def moment(at: float | None) -> float:
            return self.time() if at is None else at

        functions: dict[str, Any] = {
            "time_ns": lambda _: int(self.time() * 1e9),
            "localtime": lambda _, at=None: REAL["localtime"](moment(at)),
            "gmtime": lambda _, at=None: REAL["gmtime"](moment(at)),
            "ctime": lambda _, at=None: REAL["ctime"](moment(at)),
            "asctime": lambda _, at=None: REAL["asctime"](at or time.localtime()),
            "strftime": lambda _, form, at=None: REAL["strftime"](form, at or time.localtime()),
        }
        for name in ("monotonic", "perf_counter"):
            functions[name] = lambda _, real=REAL[name]: real() + self.slept
            functions[f"{name}_ns"] = lambda _, real=REAL[name]: int((real() + self.slept) * 1e9)
        # A plain function would be bound as a method where logging keeps it in a class.
        vars(time).update({name: MethodType(own, self) for name, own in functions.items()})
        vars(time).update(sleep=self.sleep, time=self.time)
        today: Any = classmethod(lambda kind: kind.fromtimestamp(self.time()))
        now: Any = classmethod(lambda kind, tz=None: kind.fromtimestamp(self.time(), tz))
        methods = {"date": {}, "datetime": {"now": now, "utcnow": today}}  # Our zone is UTC.
        for name, own in methods.items():
            real = getattr(datetime, name)
            kind = StandIn(name, (real,), dict(own, today=today, real=real, __module__="datetime"))
            copyreg.pickle(real, lambda value, kind=kind: (kind, value.__reduce_ex__(4)[1]))  # type: ignore[misc]
            setattr(datetime, name, kind)

    def restart(self) -> None:
        if self.start is not None:
            self.shift = self.start - REAL["time"]() - self.slept
            os.environ[SHIFT] = repr(self.shift)


class Dice:
    """Makes a program's draws the same on every run."""

    def __init__(self) -> None:
        self.seed: int | None = None
        self.entropy = count()  # So that two generators with no seed differ, as they really do.
        self.draws: list[str] = []  # Each call, such as randint(1, 6).
        self.stream: Any = None

    def draw(self) -> float:
        if len(self.draws) < MOST_DRAWS and (caller := next(own_frames(), None)):
            frame = sys._getframe(1)
            while frame.f_back and frame.f_back is not caller:
                frame = frame.f_back
            code, given = frame.f_code, frame.f_locals
            values = [given.get(name) for name in code.co_varnames[1 : code.co_argcount]]
            if code.co_name == "randrange" and values[2:3] == [1]:  # The usual step.
                del values[2:]
            if code.co_name in ("shuffle", "sample"):  # They change what they are given.
                values = values[1:]
            shown = (repr(v)[:60] if type(v) in SHOWN else "..." for v in values if v is not None)
            self.draws.append(f"{code.co_name.replace('<lambda>', 'random')}({', '.join(shown)})")
        return float(self.stream.random())

    def install(self, shared: bool) -> None:
        """If it is `shared`, every way to draw takes the next value of one stream."""
        import random

        usual_seed, self.stream = random.Random.seed, vars(random)["_random"].Random()

        def seeded(own: random.Random, a: Any = None, version: int = 2) -> None:
            a = next(self.entropy) if a is None or shared else a
            usual_seed(own, f"{a} {self.seed}" if self.seed else a, version)

        def below(own: Any, count: int) -> int:
            if count < 2**53:  # A float has that many bits.
                return int(self.draw() * count)
            return int(own._randbelow_with_getrandbits(count))

        random.Random.seed = seeded  # type: ignore[method-assign,assignment]
        for kind in (random.Random, random.SystemRandom) if shared else ():
            kind.random, kind._randbelow = lambda own: self.draw(), below  # type: ignore[assignment,method-assign,attr-defined]
        vars(random).update(seed=random._inst.seed, random=random._inst.random)

    def restart(self) -> None:
        if self.seed is not None:
            self.entropy = count()
            __import__("random").seed(None if self.stream else self.seed)
        if self.stream:
            self.stream.seed(self.seed)
        if numpy := sys.modules.get("numpy.random"):
            numpy.seed(self.seed or 0)
            if self.stream:
                entropy = count(self.seed or 0)
                vars(numpy.bit_generator)["randbits"] = lambda bits: next(entropy)


clock, dice = Clock(), Dice()


def restart() -> None:
    """Put the date and the dice back as they were, for the next check."""
    clock.restart()
    dice.restart()
