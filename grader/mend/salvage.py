"""Leave out what cannot be mended, so that the rest of a file can still be graded."""

import re
from collections.abc import Sequence

from grader.mend.guesses import HEADER
from grader.mend.newer import is_newer
from grader.mend.reading import blocks, error_line, has_code, is_unbalanced
from grader.mend.slip import NEWER, UNMENDED, Mending, Slip, blanking
from grader.source.edit import indent_of

# It has no *args, which a ban on tuples would cover.
STUB = "def {}(a=0, b=0, c=0, d=0, e=0, f=0, g=0, h=0, **named): raise SyntaxError"
MOST_LINES_DROPPED = 100


def function_length(lines: Sequence[str]) -> int:
    """Return how many lines a block's function has, without the loose lines that may follow it."""
    length = 1
    for number, line in enumerate(lines[1:], 2):
        if re.match(r"\w", line) and not error_line(lines[: number - 1]):
            break
        if has_code(line) and indent_of(line):
            length = number
    return length


def leave_out(mending: Mending, span: range, error: int, first: str = "", name: str = "") -> None:
    """Blank the lines with these indexes, all but the first, and note the slip at line `error`."""
    line, text = mending.draft.origin(error), mending.draft.lines[error - 1]
    newer = any(map(is_newer, mending.draft.lines[span.start : span.stop]))
    mending.draft = mending.draft.edited(blanking(span.start + 1, span.stop, first))
    near = any(s.kind == UNMENDED and not s.name and not name for s in mending.slips)
    if not near:  # All the loose lines that are left out are one slip.
        kind = NEWER if newer else UNMENDED
        mending.slips.append(Slip(mending.file, kind, [line], text, "", name, left_out=True))


def drop_lines(mending: Mending) -> None:
    """Take out each line that Python complains of, until it has no complaint."""
    for _ in range(MOST_LINES_DROPPED):
        lines = mending.draft.lines
        error = error_line(lines)
        if not error:
            return
        # An unclosed bracket may be noticed only on the line after it.
        code = [number for number in range(error, 0, -1) if has_code(lines[number - 1])] or [error]
        number = next((n for n in code[:2] if is_unbalanced(lines[n - 1])), code[0])
        line, following = lines[number - 1], next(filter(has_code, lines[number:]), "")
        opens_block = HEADER.match(line) and len(indent_of(following)) > len(indent_of(line))
        filler = indent_of(line) + ("if True:" if opens_block else "pass")
        tried = line.strip() in ("pass", "if True:")
        leave_out(mending, range(number - 1, number), number, "" if tried else filler)


def drop_functions(mending: Mending) -> None:
    """Put a stub in place of each function that does not compile by itself."""
    for block in blocks(mending.draft.lines):
        lines = mending.draft.lines[block.start : block.stop]
        name = re.match(r"def +([^\W\d]\w*)", lines[0])
        length = function_length(lines)
        if name and (error := error_line(lines[:length])):
            span = range(block.start, block.start + length)
            leave_out(mending, span, block.start + error, STUB.format(name[1]), name[1])
    drop_lines(mending)
