"""Run one check under plain Python, and write what happened to a file as JSON.

The arguments are that file, and either a program with its own arguments or -c and some code.
"""

import builtins
import json
import os
import signal
import sys

SECONDS, MOST_CALLS = 2, 20_000
seen = {"calls": [], "entered": [], "prompts": [], "printers": [], "error": "", "value": None}
own_files, stack = {name for name in os.listdir() if name.endswith(".py")}, []


def is_own(frame):
    return frame is not None and frame.f_code.co_filename.rpartition("/")[2] in own_files


def follow(frame, event, value):
    code = frame.f_code
    if not is_own(frame) or len(seen["calls"]) > MOST_CALLS:
        return
    if event == "call":
        stack.append([repr(frame.f_locals.get(n)) for n in code.co_varnames[: code.co_argcount]])
        if code.co_name not in seen["entered"]:
            seen["entered"].append(code.co_name)
    elif event == "return" and stack:
        line = frame.f_back.f_lineno if is_own(frame.f_back) else 0
        seen["calls"].append([code.co_name, line, stack.pop(), repr(value)])
    elif event == "c_call" and value is print and code.co_name not in seen["printers"]:
        seen["printers"].append(code.co_name)
    elif event == "c_call" and value.__name__ in ("find", "rfind", "index"):
        seen["calls"].append([value.__name__, frame.f_lineno, [], ""])


def asking(prompt="", ask=input):
    seen["prompts"].append(str(prompt))
    return ask(prompt)


def note(error):
    seen["error"], seen["message"], entry = type(error).__name__, str(error), error.__traceback__
    while entry:
        if is_own(frame := entry.tb_frame):
            names = {**frame.f_globals, **frame.f_locals}
            names |= {f"{n}.{k}": v for n in names for k, v in vars_of(names[n]).items()}
            seen["lines"] = [*seen.get("lines", []), entry.tb_lineno]
            seen["held"] = {name: repr(value) for name, value in names.items()}
            seen["unset"] = [n for n in frame.f_code.co_varnames if n not in frame.f_locals]
        entry = entry.tb_next


def vars_of(value):
    return getattr(value, "__dict__", {}) if type(value).__module__ != "builtins" else {}


def stop(*_):
    raise TimeoutError


def main(record, program, *rest):
    signal.signal(signal.SIGVTALRM, stop)
    signal.setitimer(signal.ITIMER_VIRTUAL, SECONDS)
    sys.path[0], sys.argv, builtins.input = os.getcwd(), [program, *rest], asking
    names = {"__name__": "__main__"}
    with open(program if program != "-c" else os.devnull) as file:
        text = file.read() or "".join(rest)
    try:
        sys.setprofile(follow)
        exec(compile(text, program, "exec"), names)
    except SystemExit:
        pass
    except BaseException as error:
        sys.setprofile(None)
        note(error)
    sys.setprofile(None)
    signal.setitimer(signal.ITIMER_VIRTUAL, 0)
    seen["value"] = repr(names.get("result"))
    seen["calls"] = [call for call in seen["calls"] if len(str(call)) < 1000][-MOST_CALLS:]
    with open(record, "w") as file:
        json.dump(seen, file)


main(*sys.argv[1:])
