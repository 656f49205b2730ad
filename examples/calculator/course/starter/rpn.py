"""A calculator for reverse Polish notation."""
import operator

OPERATORS = {"+": operator.add, "-": operator.sub, "*": operator.mul, "/": operator.floordiv}


class RpnError(Exception):
    """The expression cannot be worked out."""


def tokens(text):
    """Split text into operators and whole numbers."""
    # TODO
    return []


def evaluate(text):
    """Return the value of an expression. Raise RpnError if it is not complete."""
    raise NotImplementedError


def main():
    while (line := input("> ")) != "quit":
        print(evaluate(line))


if __name__ == "__main__":
    main()
