"""python3 -m benchmarks [graders] [lab] [solvers] [classes]: print whether each target is met."""

import sys
import tempfile
from pathlib import Path

from benchmarks import classes, graders, long_lab, solvers
from benchmarks.timing import ROOT, environment

PARTS = {
    "graders": graders.measure,
    "lab": long_lab.measure,
    "solvers": solvers.measure,
    "classes": classes.measure,
}


def main() -> int:
    chosen = sys.argv[1:] or list(PARTS)
    if not set(chosen) <= PARTS.keys():
        sys.exit(__doc__)
    kit = environment(str(ROOT))
    print("| work | measured | target | met |\n| --- | --- | --- | --- |")
    with tempfile.TemporaryDirectory() as work:
        met = [result for name in chosen for result in PARTS[name](kit, Path(work))]
    return 0 if all(met) else 1


if __name__ == "__main__":
    sys.exit(main())
