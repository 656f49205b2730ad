"""Find the test functions and test classes of a file that has been run, and run them."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from grader.sandbox.asserts import Trial


def run_collected(namespace: dict[str, Any], trial: Trial) -> None:
    for name, test in list(namespace.items()):
        if getattr(test, "__module__", None) != "__main__":
            continue
        if isinstance(test, type):
            run_class(test, trial)
        elif name.startswith("test") or name.endswith("_test"):
            with trial(None):
                test()


def run_class(tests: Any, trial: Trial) -> None:
    for method in [method for method in dir(tests) if method.startswith("test")]:
        with trial(None):
            instance = tests(method) if hasattr(tests, "assertEqual") else tests()
            for step in ("setUpClass", "setUp", "setup_method", method):
                if hasattr(instance, step):
                    getattr(instance, step)()
