"""The 15 checks in check50, which gives each check a process of its own."""

import json
import os
import subprocess
import sys
from pathlib import Path

import check50
import check50.py


def output_check(given, expected):
    def check():
        command = [sys.executable, "wordsearch.py"]
        done = subprocess.run(command, input=given, capture_output=True, text=True, timeout=3)
        if done.stdout != expected:
            raise check50.Mismatch(expected, done.stdout)

    return check


def call_check(name, arguments, returns):
    def check():
        value = getattr(check50.py.import_("wordsearch.py"), name)(*arguments)
        if value != returns:
            raise check50.Mismatch(returns, value)

    return check


checks = json.loads(Path(os.environ["CHECKS"]).read_text())
made = [output_check(*row) for row in checks["outputs"]]
for number, function in enumerate(made + [call_check(*row) for row in checks["calls"]]):
    function.__qualname__ = function.__name__ = function.__doc__ = f"check{number}"
    globals()[function.__name__] = check50.check(timeout=3)(function)
del function  # check50 would take it for one more check.
