class OnLoan(Exception):
    """Raised on an attempt to borrow something that is already out."""


class Item:
    """Anything that the library lends."""

    days = 21

    def __init__(self, title):
        """A new item has no borrower: its `borrower` is None."""
        self.title = title
        self.borrower = None

    def lend(self, name):
        """Make `name` the borrower. Raise OnLoan if there is one already."""
        if self.borrower is not None:
            raise OnLoan(self.title)
        self.borrower = name

    def give_back(self, days_kept):
        """Clear the borrower, and return the fine: 20 cents for each day past 21."""
        self.borrower = None
        return 20 * max(0, days_kept - self.days)


class Film(Item):
    """An item that is lent for only 7 days."""

    days = 7

    def __str__(self):
        """Return the title, followed by " (film)"."""
        return f"{self.title} (film)"


def on_shelf(items):
    """Return the titles of the items that are not out, in alphabetical order.

    Leave the list as it is.
    """
    return sorted(item.title for item in items if item.borrower is None)
