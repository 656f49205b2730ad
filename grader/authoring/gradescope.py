"""`wsgrade gradescope`: the zip that an instructor uploads."""

from __future__ import annotations

from grader.authoring.folder import Folder
from grader.authoring.publish import Files, grader_files
from grader.model.assignment import Assignment, to_json
from grader.run.runner import Runner

# A student's Python is often newer than the image's, and may accept code that the older one cannot.
SETUP = """\
#!/usr/bin/env bash
set -euo pipefail
export DEBIAN_FRONTEND=noninteractive

# The system's own python3 is never replaced.
install_current_python() {
    apt-get update &&
        apt-get install -y software-properties-common &&
        add-apt-repository -y ppa:deadsnakes/ppa &&
        apt-get install -y python3.13 python3.13-venv &&
        python3.13 -m venv /opt/wsgrade &&
        /opt/wsgrade/bin/python -m pip install gradescope-utils==0.5.0 &&
        touch /opt/wsgrade/ready
}
if install_current_python; then
    exit 0
fi

echo "WARNING: Python 3.13 could not be installed, so grading will use $(python3 -V 2>&1)." >&2
if ! python3 -c 'import sys; sys.exit(sys.version_info < (3, 9))'; then
    echo "ERROR: the grader needs Python 3.9 or newer. Choose the Ubuntu 22.04 base image." >&2
    exit 1
fi
if ! python3 -m pip --version > /dev/null 2>&1; then
    apt-get install -y python3-pip
fi
# Newer systems need this leave to install beside their own packages; 22.04 ignores it.
PIP_BREAK_SYSTEM_PACKAGES=1 python3 -m pip install gradescope-utils==0.5.0
"""

RUN_AUTOGRADER = """\
#!/usr/bin/env bash
# Run in a folder that holds source/ and submission/, as Gradescope's /autograder does.
mkdir -p results
chmod go-rwx source results
# It holds the results of earlier submissions, hidden checks included.
[ ! -e submission_metadata.json ] || chmod go-rwx submission_metadata.json

# Whatever happens next, there is a results file.
cat > results/.first <<'END'
{"score": 0, "output_format": "text", "tests": [], "output":
 "The autograder stopped early. This is our fault, not yours: please tell your instructor."}
END
mv results/.first results/results.json

python=python3
if [ -e /opt/wsgrade/ready ]; then
    python=/opt/wsgrade/bin/python
fi
PYTHONPATH="source${PYTHONPATH:+:$PYTHONPATH}" "$python" -m grader.course.autograder
"""


def gradescope_files(assignment: Assignment, folder: Folder, runner: Runner) -> Files:
    scripts = {
        "setup.sh": SETUP,
        "run_autograder": RUN_AUTOGRADER,
        "assignment.json": to_json(assignment),
    }
    files = {name: text.encode() for name, text in scripts.items()}
    return files | grader_files(assignment, on_server=True)
