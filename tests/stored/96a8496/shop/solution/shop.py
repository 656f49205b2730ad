issued = []


def price(count, each=2):
    """Return what so many cost. Every fifth is free.

    >>> price(1)
    2
    >>> price(5)
    8
    >>> price(-1)
    Traceback (most recent call last):
    ValueError: a count is never negative
    """
    if count < 0:
        raise ValueError("a count is never negative")
    return (count - count // 5) * each


def ticket():
    """Return 1, then 2, and so on."""
    issued.append(1)
    return len(issued)


def stock(path):
    """Return the sum of the numbers in a file."""
    with open(path) as file:
        return sum(int(line) for line in file)


class Basket:
    """What a customer has picked.

    >>> basket = Basket()
    >>> basket.add("tea")
    >>> basket.items
    ['tea']
    """

    def __init__(self):
        self.items = []

    def add(self, item):
        """Put an item in, unless it is there already."""
        if item not in self.items:
            self.items.append(item)


assert price(0) == 0
assert price(10, 3) == 24
