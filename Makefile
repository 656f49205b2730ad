PYTHON ?= python3

PYTEST = .venv/bin/pytest --quiet --numprocesses auto --dist loadfile

.PHONY: test test-all lint bench

test: .venv/installed
	$(PYTEST) -m quick

# All the rest: the slow cases, and what needs Chromium, Wine, other Pythons or a fresh install.
test-all: .venv/installed
	$(PYTEST) -m "not quick"

lint: .venv/installed
	.venv/bin/ruff check .
	.venv/bin/ruff format --check .
	.venv/bin/mypy
	.venv/bin/mypy --platform darwin grader
	.venv/bin/mypy --platform win32 grader

bench:
	$(PYTHON) -m benchmarks

.venv/installed: pyproject.toml
	$(PYTHON) -m venv .venv
	.venv/bin/pip install --quiet --editable '.[dev]'
	touch $@
