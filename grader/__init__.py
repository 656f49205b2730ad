"""A grader that names the mistake, and the tools around it."""

from grader import forwarding

forwarding.install()
