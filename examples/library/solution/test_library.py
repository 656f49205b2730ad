import unittest

from library import Film, Item, OnLoan, on_shelf


class Lending(unittest.TestCase):
    def setUp(self):
        self.book = Item("Emma")

    def test_lend(self):
        self.book.lend("Ana")
        self.assertEqual(self.book.borrower, "Ana")

    def test_lend_twice(self):
        self.book.lend("Ana")
        with self.assertRaises(OnLoan):
            self.book.lend("Ben")

    def test_give_back_late(self):
        self.book.lend("Ana")
        self.assertEqual(self.book.give_back(23), 40)
        self.assertIsNone(self.book.borrower)


# The tests above share a set-up, so they are all shown. Those below have values of their own, so
# some can be hidden.
class Edges(unittest.TestCase):
    def test_lend_leaves_other_items_alone(self):
        Item("Dracula").lend("Cy")
        self.assertIsNone(Item("Ulysses").borrower)

    def test_give_back_on_the_last_day(self):
        self.assertEqual(Item("Dracula").give_back(21), 0)

    def test_give_back_a_film(self):
        self.assertEqual(Film("Up").give_back(8), 20)

    def test_give_back_early(self):
        self.assertEqual(Item("Dracula").give_back(2), 0)


class Shelves(unittest.TestCase):
    def test_film_as_text(self):
        self.assertEqual(str(Film("Up")), "Up (film)")

    def test_on_shelf(self):
        items = [Film("Up"), Item("Emma"), Item("Beloved")]
        items[1].lend("Ana")
        self.assertEqual(on_shelf(items), ["Beloved", "Up"])
        self.assertEqual(items[0].title, "Up")

    def test_on_shelf_with_nothing(self):
        self.assertEqual(on_shelf([]), [])


if __name__ == "__main__":
    unittest.main()
