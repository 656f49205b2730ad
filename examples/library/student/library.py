class OnLoan(Exception):
    pass


class Item:
    def __init__(self, title):
        self.title = title
        self.borrower = None
        self.days = 21

    def lend(self, name):
        if self.borrower:
            raise OnLoan("already out")
        borrower = name

    def give_back(self, days_kept):
        self.borrower = None
        if days_kept > self.days:
            return (days_kept - self.days) * 20
        return 0


class Film(Item):
    def __init__(self, title):
        super().__init__(title)
        self.days = 7

    def __str__(self):
        return self.title + " (film)"


def on_shelf(items):
    titles = []
    for item in items:
        if not item.borrower:
            titles.append(item.title)
    return sorted(titles)
