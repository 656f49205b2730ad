import unittest
from gradescope_utils.autograder_utils.decorators import weight
from tests.driver import start

class Program(unittest.TestCase):
    @weight(5)
    def test_session(self):
        """A session at the prompt"""
        child = start()
        self.assertEqual(child.stdout.read(2), "> ")
        child.stdin.write("9 4 -\n")
        child.stdin.flush()
        self.assertEqual(child.stdout.readline(), "5\n")
        child.terminate()

    @weight(2)
    def test_quit(self):
        """Quit"""
        child = start()
        child.communicate("quit\n", timeout=2)
        self.assertEqual(child.returncode, 0)
