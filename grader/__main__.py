"""`python3 -m grader` is `wsgrade`, for a clone with nothing installed."""

import sys

from grader.cli import main

if __name__ == "__main__":
    sys.exit(main())
