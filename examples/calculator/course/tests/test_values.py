import random
import unittest
from gradescope_utils.autograder_utils.decorators import *
from rpn import RpnError, evaluate, tokens

class Values(unittest.TestCase):
    @weight(2)
    @number("1.1")
    @tags("parsing")
    def test_tokens(self):
        """Split 1 2 +"""
        self.assertEqual(tokens("1 2 +"), [1, 2, "+"])

    @weight(3)
    @number("1.2")
    def test_minus(self):
        """Subtract"""
        self.assertEqual(evaluate("7 2 -"), 5)

    @weight(2)
    @visibility("after_due_date")
    def test_long(self):
        """Evaluate 8 2 / 3 *"""
        self.assertEqual(evaluate("8 2 / 3 *"), 12)

    @partial_credit(3)
    def test_errors(self, set_score=None):
        """Errors"""
        score = 0
        for text in ("+", "1 2", "x"):
            try:
                evaluate(text)
            except RpnError:
                score += 1
        set_score(score)

    @weight(2)
    @hide_errors("Think about negative numbers.")
    def test_negative(self):
        self.assertEqual(evaluate("-9 4 -"), -13)

    @leaderboard("speed")
    def test_board(self, set_leaderboard_value=None):
        set_leaderboard_value(evaluate("6 7 *") + random.randint(0, 0))
