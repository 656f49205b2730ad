PYTHON ?= python3

.PHONY: test lint bench

test: .venv/installed
	.venv/bin/pytest --quiet --numprocesses auto --dist loadfile --no-loadscope-reorder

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
