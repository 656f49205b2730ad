"""The 15 checks in Pedal, which runs student code inside the grader."""

import json
import sys
from pathlib import Path

from pedal import assert_equal, call, clear_output, get_output, run, verify
from pedal.core.report import MAIN_REPORT  # noqa: F401  The command looks for this name.

checks = json.loads(Path("checks.json").read_text())
failures = []
verify()
for given, expected in checks["outputs"]:
    clear_output()
    run(inputs=given.splitlines())
    # Pedal prints a blank line for each input(), so blank lines cannot be compared.
    printed, wanted = (list(filter(None, lines)) for lines in (get_output(), expected.splitlines()))
    failures.append(assert_equal(printed, wanted))
for name, arguments, returns in checks["calls"]:
    failures.append(assert_equal(call(name, *arguments), returns))
print(f"passed {sum(not failure for failure in failures)}", file=sys.__stdout__)
