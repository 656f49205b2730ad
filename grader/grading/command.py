"""What `wsgrade` and the students' `check.pyz` share as commands."""

import io
import os
import sys
from argparse import ArgumentParser
from collections.abc import Callable

from grader.grading.model.errors import GraderError


def add_report_options(parser: ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="print the result as JSON")
    parser.add_argument("--full", action="store_true", help="show every finding and every diff")


def run_command(name: str, command: Callable[[], int]) -> int:
    """Return the command's exit status, or 2 with one line that says what stopped it."""
    if isinstance(sys.stdout, io.TextIOWrapper):  # An old Windows console lacks most characters.
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        status = command()
        sys.stdout.flush()
        return status
    except BrokenPipeError:  # As after `| head`. Python would complain again as it exits.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 2
    except KeyboardInterrupt:
        problem = "interrupted"
    except GraderError as error:
        problem = str(error)
    except ModuleNotFoundError as error:
        problem = f"this command needs {error.name}: install the kit with `pip install .`"
    except OSError as error:
        problem = f"{error.filename}: {error.strerror}" if error.filename else str(error)
    except Exception as error:
        if os.environ.get("WSGRADE_DEBUG"):
            raise
        problem = f"a fault in the grader, not in the submission: {error!r}"
    print(f"{name}: {problem}", file=sys.stderr)
    return 2
