"""`wsgrade gradescope`: the zip that an instructor uploads."""

from __future__ import annotations

from grader.authoring.folder import Folder
from grader.authoring.publish import Files, grader_files
from grader.grading.assignment import Assignment, to_json
from grader.grading.runner import Runner

SETUP = """\
#!/usr/bin/env bash
set -euo pipefail
if ! python3 -m pip --version > /dev/null 2>&1; then
    apt-get update
    DEBIAN_FRONTEND=noninteractive apt-get install -y python3 python3-pip
fi
# Ubuntu 24.04 needs this leave to install beside its own packages; 22.04 ignores it.
PIP_BREAK_SYSTEM_PACKAGES=1 python3 -m pip install gradescope-utils==0.5.0
"""

RUN_AUTOGRADER = """\
#!/usr/bin/env bash
# Run in a folder that holds source/ and submission/, as Gradescope's /autograder does.
mkdir -p results
chmod go-rwx source results

# Whatever happens next, there is a results file.
cat > results/.first <<'END'
{"score": 0, "output_format": "text", "tests": [], "output":
 "The autograder stopped early. This is our fault, not yours: please tell your instructor."}
END
mv results/.first results/results.json

PYTHONPATH="source${PYTHONPATH:+:$PYTHONPATH}" python3 -m grader.course.autograder
"""


def gradescope_files(assignment: Assignment, folder: Folder, runner: Runner) -> Files:
    scripts = {
        "setup.sh": SETUP,
        "run_autograder": RUN_AUTOGRADER,
        "assignment.json": to_json(assignment),
    }
    files = {name: text.encode() for name, text in scripts.items()}
    return files | grader_files(assignment, on_server=True)
