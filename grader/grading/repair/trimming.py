"""Take out of a repair every edit that it can do without."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from itertools import combinations

from grader.grading.repair.search import AppliedEdit
from grader.grading.source.edit import Draft, Edit


def moved(step: AppliedEdit, draft: Draft) -> Edit | None:
    """Return the edit as it would be in another draft, unless its lines are not there."""
    before, edit = step.before[step.file], step.edit
    rows, own = [*zip(draft.origins, draft.lines)], [*zip(before.origins, before.lines)]
    first = min(edit.first, edit.last, len(own)) or 1  # An insertion goes by the line above.
    wanted = own[first - 1 : max(first, edit.last)]
    start = next((n for n in range(len(rows)) if rows[n : n + len(wanted)] == wanted), None)
    if start is None:
        return None
    by = start + 1 - first
    return edit._replace(first=edit.first + by, last=edit.last + by, shown=edit.line + by)


def replayed(steps: Sequence[AppliedEdit], drafts: dict[str, Draft]) -> list[AppliedEdit]:
    """Return nothing if one of them builds on an edit that is not among them."""
    done = []
    for step in steps:
        edit = moved(step, drafts[step.file])
        if edit is None:
            return []
        after = drafts | {step.file: drafts[step.file].edited(edit)}
        done.append(AppliedEdit(step.file, edit, drafts, after))
        drafts = after
    return done


def trimmed(
    steps: list[AppliedEdit], passes: Callable[[dict[str, Draft]], bool]
) -> list[AppliedEdit]:
    for count in range(1, len(steps)):
        for some in combinations(steps, count):
            fewer = replayed(some, steps[0].before)
            if fewer and passes(fewer[-1].after):
                return fewer
    return steps
