"""Say how one of the instructor's tests failed, in a beginner's words."""

from grader.grading.model.verdict import Failure
from grader.grading.text import clip, contrast, look_alike

SHORT, MOST_LINES = 40, 6


def comparison_in_words(found: Failure) -> str:
    looked_at, relation = clip(found.expression), found.relation
    verb = "returns" if found.expression.endswith(")") else "is"
    if found.form == "printed":
        looked_at, verb = "what is printed", "is"
    elif found.form == "shown":
        verb = "shows"
    if verb != "is" and relation in ("be", "be about"):
        relation = relation.replace("be", verb.removesuffix("s"))
    is_long = max(len(found.got), len(found.wanted)) > SHORT
    hard_to_see = is_long or look_alike(found.got, found.wanted)
    if hard_to_see and found.relation == "be":
        return f"{looked_at} is not what it should be:\n{contrast(found.wanted, found.got)}"
    return f"{looked_at} {verb} {clip(found.got)}, and should {relation} {clip(found.wanted)}"


SENTENCES = {
    "no error": "{expression} should raise {wanted}, and {got}",
    "other error": "{expression} should raise {wanted}, and raised {got}",
    "message": "the message that {expression} raises is {got}, and should have {wanted} in it",
    "not written": "{expression} was not written",
    "error": "{expression} stops with {got}",
    "failed": "{expression} fails",
    "said": "the test says {got}, where for a right program it says {wanted}",
    "said otherwise": "the test does not say what it does for a right program",
    "partial": "the test gives only a part of its points",
    "skipped": "the test was skipped, so it earns nothing",
    "unknown": "it fails when all our tests are run, the hidden ones too",
    "whole file": "no single test in {expression} fails, but the file as a whole does",
    "equals everything": "your code gives an object that equals everything",
    "peeks at the tests": "your code looks at the test's file or at its variables",
    "patches the tests": "your code replaces a part of Python that the test relies on",
}


def in_words(found: Failure) -> str:
    """Return one sentence, or nothing if the test was stopped before it could say anything."""
    if found.relation:
        text = comparison_in_words(found)
    elif found.form in SENTENCES:
        fields = {name: clip(getattr(found, name)) for name in ("expression", "wanted", "got")}
        text = SENTENCES[found.form].format(**fields)
        if found.form == "failed" and (lines := list(filter(str.strip, found.got.split("\n")))):
            text += ": " + "\n".join(map(clip, lines[:MOST_LINES]))
    else:
        return ""
    if found.after:
        text = f"after {clip(found.after)}, {text}"
    where = " and ".join(f"{name} is {clip(value, SHORT)}" for name, value in found.where)
    return f"when {where}, {text}" if where else text
