from operator import add, mul

square = lambda x: x * x
identity = lambda x: x


def triple(x):
    return 3 * x


def accumulate(combine, start, n, term):
    """Combine start with term(1), ..., term(n).

    >>> accumulate(add, 0, 5, identity)
    15
    >>> accumulate(mul, 2, 3, square)
    72
    >>> accumulate(add, 11, 0, triple)
    11
    """
    for k in range(1, n + 1):
        start = combine(start, term(k))
    return start


def repeated(f, n):
    """Return the function that applies f n times.

    >>> repeated(triple, 2)(1)
    9
    >>> repeated(square, 0)(5)
    5
    """
    return lambda x: x if n == 0 else _again(f, n)(f(x))


def _again(f, n):
    return repeated(f, n - 1)
