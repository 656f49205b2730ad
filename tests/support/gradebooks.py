"""A lab with manual points and a late policy, and a class that takes it."""

from support.helpers import wsgrade

RIGHT = "def double(n):\n    return 2 * n\n"


POLICY = (
    "[manual]\npoints = 20\n[late]\npercent_per_day = 10\ndue = "
    "2026-12-01T23:59:00-08:00\ngrace_minutes = 10\nmax_percent = 50\n"
)


def run(late_lab, folder, *arguments):
    done = wsgrade("class", folder / "d.zip", "-a", late_lab, "--out", folder / "out", *arguments)
    assert done.returncode == 0, done.stderr
    return done.stdout
