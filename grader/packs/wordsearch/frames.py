"""Name why words that fill a frame are missed, from what the missed and found ones share."""

from itertools import islice, product
from typing import NamedTuple

from grader.explain.failed_checks import shown_by
from grader.model.finding import Finding
from grader.model.verdict import Judged, Judgement
from grader.packs.wordsearch.grid import Match
from grader.packs.wordsearch.marking import Framed
from grader.packs.wordsearch.sighting import draw
from grader.source.program import Program
from grader.text import contrast

FEWEST = 2  # One missed word shows no pattern.


class Seen(NamedTuple):
    case: Judged
    framed: Framed
    frame: Match

    @property
    def at_top_left(self) -> bool:
        """A search that only reverses the border takes the word's last letter for its first."""
        return min(self.frame.cells) in (self.frame.cells[0], self.frame.cells[-1])

    @property
    def at_corner(self) -> bool:
        rows, columns = zip(*self.frame.cells)
        corners = set(product((min(rows), max(rows)), (min(columns), max(columns))))
        return self.frame.cells[0] in corners or self.frame.cells[-1] in corners


def pattern(missed: list[Seen], found: list[Seen]) -> Finding:
    ways = {seen.frame.direction for seen in missed}
    if len(missed) >= FEWEST and found:
        if len(ways) == 1 and not any(seen.frame.direction in ways for seen in found):
            return Finding("direction-missed", form="one way round", facts={"way": min(ways)})
        if all(seen.at_top_left for seen in found) and not all(s.at_top_left for s in missed):
            return Finding("corner-start", facts={"where": "its frame's top-left corner"})
        if all(seen.at_corner for seen in found) and not all(s.at_corner for s in missed):
            return Finding("corner-start", facts={"where": "a corner of its frame"})
    return Finding("wrong-answer", form="frame missed", cause="missed frame")


def frame_findings(judgement: Judgement, program: Program) -> list[Finding]:
    cases = [one for one in judgement.cases if one.verdict.evidence]
    words = [(one, framed) for one in cases for framed in one.verdict.evidence.framed]
    if not any(framed.denial for _, framed in words):
        return []
    seen = [Seen(one, f, frame) for one, f in words for frame in islice(f.grid.frames(f.word), 1)]
    missed = [one for one in seen if one.framed.denial]
    if not missed:
        return []
    case, (grid, word, denial), frame = missed[0]
    row, column = frame.cells[0]
    legend = f"{word}, {frame.direction} from row {row}, column {column} (counting from 0)"
    finding = pattern(missed, [one for one in seen if not one.framed.denial])._replace(
        example=contrast("(no line for this word)", denial), picture=draw(grid, frame.cells, legend)
    )
    return [shown_by(case, finding, program).explaining([one.case.check.name for one in missed])]
