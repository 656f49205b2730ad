"""A calculator for reverse Polish notation."""
import operator

OPERATORS = {"+": operator.add, "-": operator.sub, "*": operator.mul, "/": operator.floordiv}


class RpnError(Exception):
    """The expression cannot be worked out."""


def tokens(text):
    """Split text into operators and whole numbers."""
    found = []
    for word in text.split():
        if word in OPERATORS:
            found.append(word)
        elif word.lstrip("-").isdigit():
            found.append(int(word))
        else:
            raise RpnError(f"unknown word {word}")
    return found


def evaluate(text):
    """Return the value of an expression. Raise RpnError if it is not complete."""
    stack = []
    for token in tokens(text):
        if token in OPERATORS:
            if len(stack) < 2:
                raise RpnError("too few values")
            right, left = stack.pop(), stack.pop()
            token = OPERATORS[token](left, right)
        stack.append(token)
    if len(stack) != 1:
        raise RpnError("too many values")
    return stack[0]


def main():
    while (line := input("> ")) != "quit":
        print(evaluate(line))


if __name__ == "__main__":
    main()
