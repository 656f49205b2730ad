"""The word puzzles' findings: their codes, ranks and wordings."""

from grader.grading.model.finding import coded

SUMMARY_ADVICE = {
    "Words found": "A word listed twice, or found twice, counts once.",
    "Total length": "Add up the words that were found, each once.",
    "Longest found": "Of two as long, the one listed first wins. With none, print (none).",
    "Words not found": "A word listed twice counts once.",
    "Leftover letters": "Sort the letters, and leave out the dots. With none, print (none).",
    "Leftover vowels": "Count every a, e, i, o and u that is left.",
    "Longest from leftovers": "Try only words that were not found, using each letter once.",
}
NO_LINE_ADVICE = {
    "some words": "Every word on the input needs one line. Which words does your loop reach?",
    "garbled word": "Is each word taken from the input whole, with no letter lost or added?",
    "every word": "No word has one. Does your program print the lines that it works out?",
    "absent word": "A word that is not in the puzzle needs its line too.",
    "last word": "It is the last word. Does your loop go round once for every word?",
}
NOT_FOUND = "A word that is in the puzzle is reported as not found"
FIXED_SIZE = "It must work out the width from its arguments."

# Each code's rank, and the habit that staff see counted.
RANKS = {
    "row-column-swapped": (150, "swap* row and column"),
    "mirrored-index": (160, "report* an index into the reversed string"),
    "end-not-start": (170, "report* a word's end for its start"),
    "off-by-one": (180, "report* a position that is off by one"),
    "direction-swapped": (190, "confuse* two directions"),
    "direction-missed": (200, "never find* one direction"),
    "corner-start": (205, "find* only frames that start at a corner"),
    "missing-word": (210, "leave* a word out"),
    "wraps-edge": (220, "match+ across a row's end"),
    "diagonal": (230, "accept* a diagonal"),
    "fixed-size": (240, "assume* one size of puzzle"),
    "wrong-grid": (310, "print* the grid wrongly"),
}
# The kinds of edit that the search should try first.
LIKELY_EDITS = {
    "row-column-swapped": ["swapped", "order"],
    "off-by-one": ["plus one"],
    "end-not-start": ["other end"],
    "mirrored-index": ["other end"],
    "direction-swapped": ["text"],
    "wraps-edge": ["no check", "condition"],
}
# The title and the advice for each form of each code.
WORDINGS = {
    ("row-column-swapped", ""): (
        "Row and column are swapped for {words} ({share})",
        "A row is counted from the top, and a column from the left. Which is which here?",
    ),
    ("mirrored-index", ""): (
        "{Words} are reported at their place in the reversed text ({share})",
        "That is the position as counted from the other end. Where is that letter in the original?",
    ),
    ("end-not-start", ""): (
        "{Words} are reported at their last letter, not their first ({share})",
        "A word's position is that of its first letter. How far is that from its last?",
    ),
    ("off-by-one", ""): (
        "The position of {words} is off by one ({share})",
        "Rows and columns count from {first}. Follow one short word through by hand.",
    ),
    ("off-by-one", "base"): (
        "Rows and columns are counted from {theirs}, not from {first} ({share})",
        "In this assignment the top row and the left column are both number {first}.",
    ),
    ("off-by-one", "numbered from 0"): (
        "Rows or puzzles are numbered from 0",
        "In this output the first of each is number 1.",
    ),
    ("direction-swapped", ""): (
        "{swaps}",
        "Follow the word from its first letter. Which way does it run?",
    ),
    ("direction-missed", ""): (
        "{Words} are never found ({missed} missed)",
        "Does your search look that way, and in the right letters?",
    ),
    ("direction-missed", "one way round"): (
        "Words that run {way} round their frame are never found",
        "A frame may be read either way round.",
    ),
    ("corner-start", ""): (
        "A word is found only if it starts at {where}",
        "A word may start at any cell of its frame, and go on round past where you began.",
    ),
    **{
        ("missing-word", form): ("A word has no result line", tip)
        for form, tip in NO_LINE_ADVICE.items()
    },
    ("missing-word", "no frame"): (
        "A word that fills no frame has no line saying so",
        "Only the whole border of a rectangle counts: a straight line or an L does not.",
    ),
    ("wraps-edge", ""): (
        "The search matches across an edge of the grid",
        "A word must lie in one straight line inside the grid. When a match runs past an"
        " edge, it does not count: keep looking after it.",
    ),
    ("wraps-edge", "hides"): (
        "A word is missed where it also has a false match across an edge",
        "The same letters also run past an edge. Does your search go on after such a match?",
    ),
    ("diagonal", ""): (
        "The search accepts a word on a diagonal",
        "That direction does not count in this puzzle.",
    ),
    ("fixed-size", ""): ("The search works for only one size of puzzle", FIXED_SIZE),
    ("fixed-size", "function"): ("{function} works only for a puzzle {width} wide", FIXED_SIZE),
    ("wrong-grid", "grid"): (
        "The grid is not printed as expected",
        "Print each row once, on its own line, just as the handout shows it.",
    ),
    ("wrong-grid", "leftover"): (
        "The leftover grid has the wrong cells struck out",
        "Put a dot in every cell of every occurrence of a word, and nowhere else.",
    ),
    ("wrong-order", "input"): (
        "Your program reads its two lines in the wrong order",
        "The puzzle comes first, and then the words.",
    ),
    ("wrong-answer", "search"): (
        "A word is reported wrongly",
        "Follow your search by hand for this word.",
    ),
    ("wrong-answer", "fraction"): (
        "A row or a column is not a whole number",
        "1.0 is not 1. Which of / and // gives a whole number?",
    ),
    ("wrong-answer", "never found"): (
        "No word is ever found",
        "Try your search on one word that you can see in the first row.",
    ),
    ("wrong-answer", "outside"): (
        "A word is reported outside the grid",
        "Follow by hand how its row and column are worked out.",
    ),
    ("wrong-answer", "invented"): (
        "A word that is not in the puzzle is reported as found",
        "Follow your search by hand for this word. At what point should it give up?",
    ),
    ("wrong-answer", "missed"): (NOT_FOUND, "Follow your search by hand for this word."),
    ("wrong-answer", "missed at edge"): (
        NOT_FOUND,
        "Each missed word touches an edge. Check where your search starts and stops.",
    ),
    ("wrong-answer", "frame missed"): (
        "A word that fills a frame is reported as not found",
        "A frame may be any rectangle from 2 by 2 up, and may touch the grid's edge.",
    ),
    ("wrong-answer", "frozen"): (
        "The frozen letters of a row are wrong",
        "Only the border of a word's one frame thaws. Letters inside it stay frozen.",
    ),
    **{
        ("wrong-answer", label): (f'The summary line "{label}" is wrong', advice)
        for label, advice in SUMMARY_ADVICE.items()
    },
    ("wording", "results"): (
        "Your result lines do not give each word with its row and column",
        "Copy their form from the handout.",
    ),
    ("extra-output", "line for absent"): (
        "A word that is not in the puzzle gets a line",
        "In this assignment, print nothing for such a word.",
    ),
}
CODES = coded(RANKS, WORDINGS)
