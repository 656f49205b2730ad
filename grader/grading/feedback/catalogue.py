"""Every finding's code, rank and wording. A pack adds its own to these.

A wording is a title and advice. Each {name} in it is one of the finding's facts or fields.
"""

import re

from grader.grading.model.assignment import Function
from grader.grading.model.finding import Code, Finding, coded
from grader.grading.score.rules import OPERATORS
from grader.grading.text import line_numbers

SENTENCE_END = re.compile(r"(?<=[.?!]) (?=[A-Z{])")
# A crash shows its values. These add only what a student could not learn by running the program.
CRASHES = {
    "": "",
    "ModuleNotFoundError": "Only Python's own modules, and the files that you hand in, are there"
    " when your program is graded.",
    "FileNotFoundError": "Only the files that came with the handout, and those that you hand in,"
    " are there when it is graded.",
    "PermissionError": "Your program may not touch anything outside its own folder.",
    "SystemExit": "The function ends the whole program. Use return to give back its result.",
}
UNREADABLE = {
    "": ("a syntax error", "The cause may be on this line or just above it."),
    "merge": (
        "merge-conflict markers",
        "Git left two versions here. Keep one, and delete the <<<<<<<, ======= and >>>>>>>.",
    ),
    "bytes": ("bytes that are not UTF-8 text", "Save it from your editor as UTF-8."),
    "tabs": ("mixed tabs and spaces", "Indent with spaces only, four for each level."),
    "indentation": (
        "an indentation error",
        "Lines in one block start in the same column, and a block follows every colon.",
    ),
    "python 2": ("a Python 2 print", "In Python 3, print needs brackets: print(text)."),
    "curly": ("curly quotes", "A word processor put them there. Retype them in your editor."),
    "newer": (
        "code that needs a newer Python than the grader's {python}",
        "It may well be right on your machine: the version is the cause. Tell your instructor.",
    ),
    "deep": ("code that is too long or too deeply nested", "Split it into smaller steps."),
}
SLIPS = {
    "colon": ("a missing colon", "A line that opens a block, such as an if or a def, ends in one."),
    "spare bracket": ("a closing bracket too many", "Each ) needs a ( before it."),
    "bracket": (
        "a bracket missing or out of place",
        "Every opening bracket needs its closing one.",
    ),
    "quote": (
        "a quotation mark missing or out of place",
        "A string starts and ends with the same one.",
    ),
    "comma": ("a missing comma", "Commas go between arguments."),
    "equals": ("a missing =", "One = gives a variable its value, and two compare."),
    "comparing": ("= where == is needed", "One = gives a variable its value, and two compare."),
    "operator": ("a missing operator", "Two values side by side need something between them."),
    "spare colon": ("a colon too many", "Only a line that opens a block ends in one."),
    "def": ("a function with no def", "A function's first line starts with def."),
    "keyword": ("a misspelt keyword", "Python's own words must be spelt exactly, capitals too."),
    "indentation": ("a line indented wrongly", "Lines in one block start in the same column."),
    "empty block": ("a block with nothing in it", "Write pass in a block that you have not begun."),
    "line break": ("a line break missing or out of place", "Each statement has a line to itself."),
    "stray text": ("text that is not code", "Start a note with #."),
    "python 2": ("code from Python 2", "In Python 3, print needs brackets, for example."),
    "habit": ("something written as in another language", "Python spells it differently."),
    "pasted": ("marks from a web page or a terminal", "Hand in the file that your editor saves."),
    "character": ("a character that only looks like Python's", "Retype the line in your editor."),
    **{form: UNREADABLE[form] for form in ("bytes", "tabs", "curly")},
}
NOT_AS_HANDED_IN = "{file} does not run as you handed it in"
COPY = "We graded a copy with this mended."
BANNED = {
    "list": ("a list", "Build a string instead, a piece at a time."),
    "list comprehension": ("a list comprehension", "It makes a list. Build a string in a loop."),
    "tuple": ("a tuple", "Values with commas between them make a tuple, with or without brackets."),
    "percent": (
        "a tuple after % in place of an f-string",
        'In "%s %s" % (a, b), the (a, b) is a tuple. Write f"{{a}} {{b}}" instead.',
    ),
    "several returned": ("a tuple of return values", "Return one value, or write two functions."),
    "unpacking": ("tuple unpacking", "Give each variable its value on a line of its own."),
    "star": ("a *parameter, which is a tuple", "Name each parameter."),
    "slice": ("a slice", "Use a loop over the indexes that you need."),
    "dictionary": ("a dictionary", "Use separate variables, or if and elif."),
    "comprehension": ("a comprehension", "Write the steps out in full."),
    "while": ("a while loop", "The handout asks you to practise another way to repeat."),
    "for": ("a for loop", "The handout asks you to practise another way to repeat."),
    "recursion": ("recursion", "No function may call itself, even through another."),
    "global": ("global", "Pass the value in as a parameter, and return the new one."),
    "break": ("break", "Put the reason to stop into the loop's own condition."),
    **{
        sign: (f"the {sign} operator", "The handout asks you to work that step out another way.")
        for sign in OPERATORS.values()
    },
    "call": ("{name}()", "The handout rules it out, so write that step yourself."),
    "import": ("import {name}", "You may import only {allowed}."),
    "any import": ("import {name}", "Import nothing but your own files."),
}
GUARD = 'Call main() only under if __name__ == "__main__": so that an import runs nothing.'
WRONG_VALUE = "{function} returns the wrong value ({failed} of {calls})"
TOO_FEW = "Each function needs {needed}: {short}"

# Each code's rank, and the habit that staff see counted.
RANKS = {
    "missing-file": (10, "did not hand in a required file"),
    "syntax-error": (20, "handed in a file that Python cannot read"),
    "misspelt-name": (22, "misspell* a name"),
    "bad-import": (24, "import* something that is not there"),
    "no-output": (30, "print* nothing"),
    "timeout": (40, "run* out of time"),
    "memory-limit": (50, "run* out of memory"),
    "output-limit": (60, "print* without end"),
    "not-written": (65, "leave* a function unwritten"),
    "no-input": (68, "never read* the input"),
    "missing-function": (70, "lack* a required function"),
    "wrong-signature": (80, "give* a function the wrong parameters"),
    "crash": (90, "hit* an error while running"),
    "extra-input": (100, "call* input() too often"),
    "prints-not-returns": (110, "print* a result instead of returning it"),
    "wrong-type": (120, "return* the wrong type"),
    "no-strip": (130, "forget* to strip the input"),
    "prompt": (140, "get* the prompt wrong"),
    "shared-state": (150, "keep* data from one test to the next"),
    "wrong-exception": (160, "fail* to raise the right exception"),
    "changed-argument": (170, "change* an argument that should stay, or the other way round"),
    "wrong-file": (180, "write* a file wrongly, or not at all"),
    "wrong-answer": (300, "give* a wrong answer"),
    "exit-status": (310, "exit* with the wrong status"),
    "wording": (320, "word* a line differently"),
    "extra-output": (330, "print* extra lines"),
    "trailing-space": (340, "end* a line with a space"),
    "blank-line": (350, "add* or drop* a blank line"),
    "wrong-order": (360, "print* lines out of order"),
    "no-main-guard": (370, "leave* out the main guard"),
    "banned-construct": (380, "use* something that is banned"),
    "missing-construct": (390, "leave* out a construct that is required"),
    "hard-coded": (395, "write* the public answers into the code"),
    "wrong-test": (400, "write* a test that is itself wrong"),
    "too-few-tests": (410, "write* too few tests"),
    "not-run": (398, "leave* no time for some checks"),
    "weak-tests": (420, "write* tests that let bugs through"),
}
# The title and the advice for each form of each code.
WORDINGS = {
    ("missing-file", ""): ("{file} was not found", "{problem}"),
    ("missing-file", "imported"): (
        "{file} was not found",
        "Your program imports it, so hand it in too.",
    ),
    ("missing-file", "tested"): ("{file} was not found", "Our tests import it, so hand it in too."),
    ("missing-file", "own name"): (
        "{name} must be called {file}",
        "We graded a copy under that name.",
    ),
    ("missing-file", "other work"): (
        "{name} is not the file that was asked for",
        "The handout asks for {file}. Yours has none of its functions, and passes no check."
        " Is it for another assignment?",
    ),
    ("missing-file", "unusable"): ("{file} cannot be graded", "{problem}"),
    **{
        ("syntax-error", form): (f"Python cannot run {{file}}: it has {what}", advice)
        for form, (what, advice) in UNREADABLE.items()
    },
    **{
        ("syntax-error", f"mended {kind}"): (
            f"{NOT_AS_HANDED_IN}: it has {what} ({{where}})",
            f"{advice} {COPY}",
        )
        for kind, (what, advice) in SLIPS.items()
    },
    ("misspelt-name", ""): (
        f"{NOT_AS_HANDED_IN}: {{name}} is misspelt ({{where}})",
        f"Did you mean {{meant}}? {COPY}",
    ),
    ("bad-import", "unused import"): (
        f"{NOT_AS_HANDED_IN}: an import that it never uses fails ({{where}})",
        f"An editor may have added it for you. {COPY}",
    ),
    ("bad-import", "module"): (
        f"{NOT_AS_HANDED_IN}: there is no file called {{name}}.py ({{where}})",
        f"Did you mean {{meant}}? {COPY}",
    ),
    ("bad-import", "unavailable"): (
        "{file} imports {name}, which is not available here",
        "You may import {available} and the files that you hand in. If {name} is a file of yours,"
        " hand it in too.",
    ),
    ("no-output", ""): (
        "Your program prints nothing",
        "Only what is given to print() is seen.",
    ),
    ("no-output", "no main"): (
        "Your program prints nothing",
        "When the file is run, something must read the input and print the results.",
    ),
    ("no-output", "exits"): ("Your program prints nothing", "It exits here, before any print."),
    ("no-output", "never called"): (
        "main is never called, so your program prints nothing",
        'End the file by calling main() under if __name__ == "__main__":'
        " (two underscores each side).",
    ),
    ("no-output", "guard"): (
        f"{NOT_AS_HANDED_IN}: its main guard never calls main ({{where}})",
        f"Take out what you were trying there, and call main(). {COPY}",
    ),
    ("no-output", "not started"): (
        "{file} has no code of yours yet",
        "Start with the smallest function, and try it before you write the next.",
    ),
    ("timeout", ""): (
        "{subject} ran out of time",
        "Does every loop come to an end?",
    ),
    ("timeout", "outer loop"): (
        "{subject} ran out of time",
        "Either the loop here never ends, or the work inside it is too slow.",
    ),
    ("timeout", "slow"): (
        "{subject} ran out of time: it is too slow",
        "We saw no loop that was stuck. Is some work done more often than it need be?",
    ),
    ("timeout", "waiting"): (
        "{subject} ran out of time",
        "It was waiting, not working: for another thread, or for a program that did not end.",
    ),
    ("not-run", ""): ("Not run: {count}", "Time ran out first. Staff have been told."),
    ("not-run", "check.pyz"): (
        "Not run: {count}",
        "check.pyz leaves a function once it has gone over a limit. The server goes on.",
    ),
    ("memory-limit", ""): (
        "{subject} ran out of memory",
        "Does a list or a string keep growing?",
    ),
    ("output-limit", ""): (
        "{subject} printed or wrote more than the limit of {kilobytes} KB",
        "Does every loop that prints or writes come to an end?",
    ),
    ("output-limit", "files"): (
        "{subject} made more than the limit of {most_files} files",
        "Does every loop that opens a file come to an end?",
    ),
    ("not-written", ""): ("{function} is not written yet", ""),
    ("no-input", ""): (
        "Your program never reads its input",
        "It never calls input(), which is how it gets each line that it is given.",
    ),
    ("no-input", "uncalled"): (
        "Your program never reads its input",
        "It ends without getting to any input(). Is the function that has one ever called?",
    ),
    ("no-input", "file"): (
        "Your program opens a file, and never reads its input",
        "Read each line with input(). The < in the command passes the file's lines to that.",
    ),
    ("missing-function", "patched"): (
        "{file} does not have the name {cause}, which our tests replace with one of their own",
        "Keep the line of the starter that imports or defines {cause}, and use that name.",
    ),
    ("missing-function", ""): (
        "There is no {kind} called {cause}",
        "Define it at the top level of the file, with exactly that name.",
    ),
    ("missing-function", "mended"): (
        "{file} does not use the handout's name for a function ({where})",
        f"Our checks call it by that name. {COPY}",
    ),
    ("missing-function", "method"): (
        "{owner} has no method called {name}",
        "Define it inside the class, indented like the others, with exactly that name.",
    ),
    ("missing-function", "misnamed"): (
        "There is no {kind} called {cause}",
        "You have one called {theirs}. The name must match.",
    ),
    ("wrong-signature", ""): ("{function} must take {wanted}", "The handout has {signature}."),
    ("wrong-signature", "fewer"): (
        "{function} must take {wanted}, and yours takes {taken}",
        "The handout has {signature}.",
    ),
    ("wrong-signature", "other"): (
        "{function} does not take its parameters as the handout has them",
        "The handout has {signature}. The names and the defaults count too.",
    ),
    ("wrong-signature", "more"): (
        "{function} must take {wanted}, and yours takes {taken}",
        "The handout has {signature}. Work out anything else that you need inside the function.",
    ),
    **{
        ("crash", error): ("{subject} crashed with {name}", advice)
        for error, advice in CRASHES.items()
    },
    ("crash", "file name"): (
        "{file} names a file in a way that works only on your own machine ({where})",
        f"Copy the name from the handout, capitals too, and write / between folders. {COPY}",
    ),
    ("extra-input", ""): (
        "{subject} asks for input when there is none left",
        "Each input() uses up one line.",
    ),
    ("prints-not-returns", ""): (
        "{function} prints its result instead of returning it",
        "print shows a value to a person; return hands it to the code that called you.",
    ),
    ("wrong-type", ""): (
        "{function} does not return a value of type {wanted}",
        "{about}",
    ),
    ("wrong-type", "none"): (
        "{function} returns nothing (None)",
        "Does every path through the function end by returning a value?",
    ),
    ("no-strip", ""): (
        "Your program goes wrong when the input's lines end the Windows way",
        "Such a line keeps an invisible \\r at its end, which counts as a character. What"
        " does strip() do to the lines that you read?",
    ),
    ("prompt", ""): (
        "Your program prints a prompt",
        "Text given to input() becomes part of the output. The expected output has none here.",
    ),
    ("prompt", "printed"): (
        "Your program prints a prompt",
        "Read the input without printing this.",
    ),
    ("prompt", "different"): (
        "Your prompt is not the expected one",
        "Copy each prompt from the handout, spaces included.",
    ),
    ("prompt", "extra"): (
        "Your program asks once too often",
        "The expected run does not ask this.",
    ),
    ("prompt", "again"): (
        "Your program does not ask again",
        "On this input the expected run asks once more, and reads another line.",
    ),
    ("wrong-answer", "draw"): (
        "Your program draws other random values than ours",
        "We fix the random numbers, so other draws give other output.",
    ),
    ("prompt", "missing"): (
        "A prompt is missing",
        "Copy it from the handout into the brackets of input().",
    ),
    ("wrong-answer", ""): (WRONG_VALUE, "{about}"),
    ("wrong-answer", "knock-on"): (WRONG_VALUE, "Other checks fail because of this. {about}"),
    ("wrong-answer", "minus one"): (
        "A condition takes the -1 from find() for true",
        "find() gives -1 for what is not there, and only 0 counts as false.",
    ),
    ("wrong-answer", "test"): ("{function} fails {failed} of its {calls}", "{about}"),
    ("wrong-answer", "printed"): ("{function} does not print what it should", "{about}"),
    ("wrong-answer", "unusable"): (
        "A test cannot use what {function} gives it",
        "Check the kind of value that it returns, and the name of each attribute. {about}",
    ),
    ("wrong-exception", ""): (
        "{function} does not raise an error where it should",
        "This call must reach a raise statement. Printing or returning a message does not count."
        " {about}",
    ),
    ("wrong-exception", "other"): (
        "{function} raises the wrong kind of error",
        "Raise the one that the handout names. {about}",
    ),
    ("wrong-exception", "message"): (
        "{function} raises an error with the wrong message",
        "Copy the message from the handout. {about}",
    ),
    ("changed-argument", ""): (
        "{function} changed the {thing} it was given",
        "Whoever called it still needs the original. Build a new one, or work on a copy.",
    ),
    ("changed-argument", "unchanged"): (
        "{function} should change the {thing} it is given, and does not",
        "The caller looks at its own {thing} afterwards.",
    ),
    ("shared-state", ""): (
        "A test of {function} passes by itself, but fails after other tests",
        "Something is kept from one use to the next. Globals, default values and attributes of a"
        " class itself all are.",
    ),
    ("wrong-answer", "whole file"): (
        "A file of our tests fails when it is run from top to bottom",
        "That costs one of its tests. Check what your functions return, and what they keep"
        " from one call to the next.",
    ),
    ("wrong-answer", "output"): (
        "Your program gives a wrong answer",
        "",
    ),
    ("wrong-answer", "unexplained"): ("Some checks fail", ""),
    ("wrong-answer", "line missing"): (
        "Your output lacks a line",
        "Which print should write it, and does your program get there?",
    ),
    ("wrong-file", "not written"): (
        "A file that should be written is not there",
        "Its name must be just as the handout has it.",
    ),
    ("wrong-file", "text"): (
        "A file that you write does not hold the expected text",
        "Open the file and compare it.",
    ),
    ("wrong-file", "bytes"): (
        "A file that you write does not hold the expected bytes",
        "",
    ),
    ("wrong-file", "spoiled"): (
        "Your program changes a file that it should only read",
        "Leave the data as you found it.",
    ),
    ("exit-status", ""): (
        "Your program ends with the wrong exit status",
        "sys.exit(n) sets it. It is 0 if the program just ends, and 1 after sys.exit(message).",
    ),
    ("wording", ""): (
        "A line is not worded as the handout has it",
        "Capitals, spaces and punctuation all count.",
    ),
    ("wording", "absent"): (
        "An expected line is missing or worded differently",
        "Compare with the handout.",
    ),
    ("extra-output", ""): (
        "Your output has extra lines",
        "diff counts every line.",
    ),
    ("extra-output", "none"): (
        "Your output has a stray None",
        "A function that ends without a return gives None. Is its result printed?",
    ),
    ("trailing-space", ""): (
        "A line ends in a space that you cannot see",
        "diff counts it.",
    ),
    ("blank-line", "missing"): (
        "A blank line is missing",
        "print() with nothing in it prints one.",
    ),
    ("blank-line", "extra"): (
        "There is an extra blank line",
        "diff counts blank lines too.",
    ),
    ("blank-line", "unended"): (
        "The last line has no line break at its end",
        "Every line of the output ends in one.",
    ),
    ("blank-line", "returned"): (
        "What {function} returns has a line break in it",
        "The result should have none.",
    ),
    ("wrong-order", ""): (
        "Your lines are in a different order",
        "Keep the order that the handout gives.",
    ),
    ("no-main-guard", "outside"): ("main() or input() is called outside a main guard", GUARD),
    ("no-main-guard", "import"): (
        "Importing {file} runs a line that fails",
        "Our tests import your file, which runs whatever is outside its functions. Take this line"
        ' out, or put it under if __name__ == "__main__":',
    ),
    ("no-main-guard", "absent"): ("There is no main guard", GUARD),
    **{
        ("banned-construct", form): (f"{{file}} may not use {what} ({{where}})", advice)
        for form, (what, advice) in BANNED.items()
    },
    ("missing-construct", ""): (
        "{function} must use {construct}",
        "The handout asks for it, even if another way gives the same results.",
    ),
    ("hard-coded", ""): (
        "Answers to the public checks are written into your code",
        "Those checks earn nothing. Your code has to work each answer out.",
    ),
    ("hard-coded", "equals everything"): (
        "Your code gives an object that equals everything",
        "A test that it passes earns nothing. __eq__ must return False for things that differ.",
    ),
    ("hard-coded", "patches the tests"): (
        "Your code replaces a part of unittest, pytest or Python itself",
        "A test that runs with it earns nothing.",
    ),
    ("hard-coded", "peeks at the tests"): (
        "Your code looks at the tests themselves",
        "A test that runs after that earns nothing. Use only what your function is given.",
    ),
    ("wrong-test", ""): (
        "An assert is itself wrong: it fails on a correct function ({where})",
        "Work out the expected value by hand, from the handout, not from what your code gives.",
    ),
    ("wrong-test", "own"): (
        "One of your own asserts fails ({where})",
        "Work out its expected value by hand: either that or your function is wrong.",
    ),
    ("too-few-tests", ""): (
        TOO_FEW,
        "An assert counts if it runs, checks what the function returns, and is not a copy.",
    ),
    ("too-few-tests", "no function"): (
        "You have no function that an assert could test",
        "Move some of the work into a function that reads no input and returns a value.",
    ),
    ("too-few-tests", "broken"): (
        TOO_FEW,
        "This line stops with {error} before it tests anything.",
    ),
    ("weak-tests", ""): ("Your tests let {bugs} of ours through", "{tips}"),
}
CODES = coded(RANKS, WORDINGS)
BROKEN_TESTS = {"broken": "write* tests that stop on an error, such as an undefined name"}
CODES["too-few-tests"] = CODES["too-few-tests"]._replace(habits=BROKEN_TESTS)


def job_of(function: Function) -> str:
    """Remind a student what a function is for, in the first sentence of its description."""
    about = SENTENCE_END.split(" ".join(function.about.partition("\n\n")[0].split()))[0]
    if not about:
        return ""
    return f'The handout says: "{about}"' if about[-1] in ".!?" else f'The handout says: "{about}".'


def catalogue(added: dict[str, Code]) -> dict[str, Code]:
    """Return these codes with a pack's. It may give one of them more wordings, but no new rank."""
    codes = added | CODES
    for name in added.keys() & CODES.keys():
        codes[name] = CODES[name]._replace(wordings=CODES[name].wordings | added[name].wordings)
    return codes


def worded(finding: Finding, codes: dict[str, Code]) -> Finding:
    values = finding._asdict() | {"where": line_numbers(finding.lines)} | dict(finding.facts)
    title, advice = codes[finding.code].wordings[finding.form]
    if finding.nudge:  # It takes the place of any further advice on where to look.
        advice = SENTENCE_END.split(advice)[0]
    title, advice = (text.format_map(values).strip() for text in (title, advice))
    return finding._replace(title=title, advice=advice)
