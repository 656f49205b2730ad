#!/usr/bin/env bash
set -euo pipefail
export DEBIAN_FRONTEND=noninteractive

# A student's Python is often newer than the image's, and may accept code that the older one cannot.
# The system's own python3 is never replaced.
install_current_python() {
    apt-get update &&
        apt-get install -y software-properties-common &&
        add-apt-repository -y ppa:deadsnakes/ppa &&
        apt-get install -y python3.14 python3.14-venv &&
        python3.14 -m venv /opt/wsgrade &&
        /opt/wsgrade/bin/python -m pip install gradescope-utils==0.5.0 PYTEST &&
        touch /opt/wsgrade/ready
}
if install_current_python; then
    exit 0
fi

echo "WARNING: Python 3.14 could not be installed, so grading will use $(python3 -V 2>&1)." >&2
if ! python3 -c 'import sys; sys.exit(sys.version_info < (3, 9))'; then
    echo "ERROR: the grader needs Python 3.9 or newer. Choose the Ubuntu 22.04 base image." >&2
    exit 1
fi
if ! python3 -m pip --version > /dev/null 2>&1; then
    apt-get install -y python3-pip
fi
# Newer systems need this leave to install beside their own packages; 22.04 ignores it.
PIP_BREAK_SYSTEM_PACKAGES=1 python3 -m pip install gradescope-utils==0.5.0 PYTEST
