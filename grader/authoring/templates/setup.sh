#!/usr/bin/env bash
# Install a Python on which the solution gets full marks. If there is none, the build fails.
set -uo pipefail
export DEBIAN_FRONTEND=noninteractive
cd "$(dirname "$0")" || exit 1
home=/opt/wsgrade
packages=(@PACKAGES@)
tried=

# The system's own python3 is never replaced.
apt-get update && apt-get install -y software-properties-common && add-apt-repository -y ppa:deadsnakes/ppa

# Its arguments are the name of a Python, and any options for pip.
grade_the_solution_on() {
    apt-get install -y "$1" "$1-venv"
    "$1" -m venv --clear "$home" && "$home/bin/python" -m pip install "${@:2}" "${packages[@]}" || return 1
    tried+=" $1"
    "$home/bin/python" -m grader.course.autograder --prove && touch "$home/ready"
}

# A student's Python is often a new one, and may accept code that an older one cannot.
grade_the_solution_on python3.14 --only-binary=:all: && exit 0
grade_the_solution_on python@VERIFIED@ && exit 0
if [ -z "$tried" ]; then
    echo "WARNING: neither Python 3.14 nor @VERIFIED@ could be set up, so trying $(python3 -V 2>&1)." >&2
    grade_the_solution_on python3 && exit 0
fi

if [ -n "$tried" ]; then
    echo "ERROR: the solution does not get full marks on:$tried. The reports above say why." >&2
else
    echo "ERROR: no Python could be set up with ${packages[*]}. Choose the Ubuntu 22.04 base image." >&2
fi
exit 1
