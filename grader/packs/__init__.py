"""The only place outside a pack that names one. A pack is loaded only when it is used."""

from grader.model.assignment import Assignment
from grader.packs.author import Author
from grader.run.runner import Runner
from grader.score.pack import Pack

# Each built-in assignment, and how the names of its public cases start.
BUILT_IN = {"wordsearch": "test", "wordgrid": "grid", "wordframe": "frame"}
DEFAULT = "wordsearch"
DEFAULT_TESTS = "wstests.py"
FOLDER_OF = dict.fromkeys(BUILT_IN, "wordsearch")


def pack_for(assignment: Assignment) -> Pack:
    if not assignment.puzzle:
        return Pack(assignment)
    from grader.packs.wordsearch.puzzle_pack import WordSearch

    return WordSearch(assignment)


def author_for(assignment: Assignment, runner: Runner) -> Author:
    if not assignment.puzzle:
        return Author(assignment, runner)
    from grader.packs.wordsearch.authoring.puzzle_author import WordSearchAuthor

    return WordSearchAuthor(assignment, runner)
