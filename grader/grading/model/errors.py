"""The one error that is shown as a message, and never charged to a student."""


class GraderError(Exception):
    """The grader cannot do its job. The text says why, and what to do about it."""
