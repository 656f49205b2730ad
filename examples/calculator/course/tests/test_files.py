import unittest
from gradescope_utils.autograder_utils.decorators import weight, number
from gradescope_utils.autograder_utils.files import check_submitted_files

class Files(unittest.TestCase):
    @weight(1)
    @number("0")
    def test_files(self):
        """All files are handed in"""
        missing = check_submitted_files(["rpn.py", "notes.txt"])
        for path in missing:
            print("Missing", path)
        self.assertEqual(missing, [], "A file is missing")
