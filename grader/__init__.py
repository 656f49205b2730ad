"""A grader that names the mistake, and the tools around it."""
