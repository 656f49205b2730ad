"""The 15 checks with gradescope-utils, and a subprocess for each."""

import json
import subprocess
import sys
import unittest
from pathlib import Path

from gradescope_utils.autograder_utils.decorators import weight
from gradescope_utils.autograder_utils.json_test_runner import JSONTestRunner


def prints(arguments, given, expected):
    @weight(1)
    def test(self):
        command = [sys.executable, *arguments]
        done = subprocess.run(command, input=given, capture_output=True, text=True, timeout=3)
        self.assertEqual(done.stdout, expected)

    return type("Check", (unittest.TestCase,), {"runTest": test})()


checks = json.loads(Path("checks.json").read_text())
tests = [prints(["wordsearch.py"], given, expected) for given, expected in checks["outputs"]]
for name, arguments, returns in checks["calls"]:
    code = f"import wordsearch; print(repr(wordsearch.{name}(*{arguments})))"
    tests.append(prints(["-c", code], "", f"{returns!r}\n"))
JSONTestRunner().run(unittest.TestSuite(tests))
