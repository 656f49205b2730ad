"""A lab of one function, in which a program can be given any score."""

TESTS = "".join(f"assert double({n}) == {2 * n}\n" for n in range(1, 11))


def work(right, mark):
    """Return a program that scores ten times `right`, with a mark by which to know it."""
    return f"def double(n):  # {mark}!\n    return 2 * n if n <= {right} else 0\n"
