from .prices import with_tax

class Cart:
    """Things to buy."""
    def __init__(self):
        self.items = []
    def add(self, cents):
        """Put one in."""
        self.items.append(cents)
    def total(self):
        """The sum, with tax."""
        return with_tax(sum(self.items))
