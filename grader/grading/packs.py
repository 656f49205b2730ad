"""The only place outside a pack that names one. A pack is loaded only when it is used."""

from grader.grading.model.assignment import Assignment
from grader.grading.score.pack import Pack

# Each built-in assignment, and how the names of its public cases start.
BUILT_IN = {"wordsearch": "test", "wordgrid": "grid", "wordframe": "frame"}
CRLF_CASES = r"(test|grid|frame)3|.*crlf"  # The puzzles' own, which test strip().
DEFAULT = "wordsearch"
DISTRIBUTION = "wordsearch-kit"
DEFAULT_TESTS = "wstests.py"
FOLDER_OF = dict.fromkeys(BUILT_IN, "wordsearch")


def pack_for(assignment: Assignment) -> Pack:
    if not assignment.puzzle:
        return Pack(assignment)
    from grader.grading.wordsearch.puzzle_pack import WordSearch

    return WordSearch(assignment)
