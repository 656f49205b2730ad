"""Say how one of the instructor's tests failed, in a beginner's words."""

import re

from grader.grading.model.verdict import Mismatch
from grader.grading.text import clip, contrast, look_alike

SHORT = 40


def comparison_in_words(found: Mismatch) -> str:
    subject, relation = f"`{clip(found.subject)}`", found.relation
    verb = "returns" if found.subject.endswith(")") else "is"
    if found.form == "printed":
        subject, verb = "what is printed", "is"
    elif found.form == "shown":
        verb = "shows"
    if verb != "is" and relation in ("be", "be about"):
        relation = relation.replace("be", verb.removesuffix("s"))
    hard_to_see = max(len(found.got), len(found.wanted)) > SHORT or look_alike(
        found.got, found.wanted
    )
    if hard_to_see and found.relation == "be":
        return f"{subject} is not what it should be:\n{contrast(found.wanted, found.got)}"
    return f"{subject} {verb} {clip(found.got)}, and should {relation} {clip(found.wanted)}"


SENTENCES = {
    "no error": "`{subject}` should raise {wanted}, and returned {got}",
    "other error": "`{subject}` should raise {wanted}, and raised {got}",
    "message": "the message that `{subject}` raises is {got}, and should have {wanted} in it",
    "not written": "`{subject}` was not written",
    "error": "`{subject}` stops with {got}",
    "failed": "`{subject}` fails: {got}",
    "skipped": "the test was skipped, so it earns nothing",
    "equals everything": "`{subject}` gives an object that equals everything",
    "patches the tests": "your code replaces a part of Python that the test relies on",
}


def in_words(found: Mismatch) -> str:
    """Return one sentence, or nothing if the test was stopped before it could say anything."""
    if found.site >= 0:
        text = comparison_in_words(found)
    elif found.form in SENTENCES:
        fields = {name: clip(getattr(found, name)) for name in ("subject", "wanted", "got")}
        text = SENTENCES[found.form].format(**fields).removesuffix(": ")
    else:
        return ""
    if found.after:
        text = f"after `{clip(found.after)}`, {text}"
    named = [
        pair
        for pair in found.where
        if re.search(rf"\b{pair[0]}\b", found.after + " " + found.subject)
    ]
    where = " and ".join(f"`{name}` is {clip(value, SHORT)}" for name, value in named)
    return f"when {where}, {text}" if where else text
