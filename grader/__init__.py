"""The word search kit: a grader that names the mistake, and the tools around it."""
