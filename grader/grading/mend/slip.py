"""A slip, and a file that is being mended."""

from typing import NamedTuple

from grader.grading.source.edit import Draft, Edit

UNMENDED = "unmended"  # The kind of a part that was left out, as no mend was plain.
NEWER = "newer"  # The kind of code that is right on a newer Python. It is free.
OWN_NAME, OWN_FILE = "own name", "own file"  # A function, or a file, under another name.


class Slip(NamedTuple):
    file: str
    kind: str
    lines: list[int]  # In the file as handed in.
    before: str  # Its first line as handed in, and as mended.
    after: str
    name: str = ""  # The name that was misspelt, or the function that was left out.
    meant: str = ""
    left_out: bool = False


def blanking(first: int, last: int, instead: str, kind: str = "") -> Edit:
    """Put one line in place of several, and move no other."""
    return Edit(first, last, [instead, *[""] * (last - first)], kind)


class Mending:
    def __init__(self, file: str, draft: Draft) -> None:
        self.file, self.draft, self.original = file, draft, draft
        self.slips: list[Slip] = []

    def change(self, edit: Edit, name: str = "", meant: str = "") -> None:
        """The same slip many times is one slip, and so are two mends to one line."""
        line, kind = self.draft.origin(edit.first), edit.kind
        before = "\n".join(self.draft.lines[edit.first - 1 : edit.last])
        self.draft = self.draft.edited(edit)
        for index, slip in enumerate(self.slips):
            if (slip.kind, slip.name) == (kind, name):
                self.slips[index] = slip._replace(lines=sorted({*slip.lines, line}))
                return
            if slip.lines == [line] and NEWER not in (kind, slip.kind):
                self.slips[index] = slip._replace(after="\n".join(edit.lines))
                return
        self.slips.append(Slip(self.file, kind, [line], before, "\n".join(edit.lines), name, meant))

    def change_lines(self, lines: list[str], kind: str, name: str = "", meant: str = "") -> None:
        """Take a new text that has as many lines as the old."""
        for number, (old, new) in enumerate(zip(self.draft.lines, lines), 1):
            if old != new:
                self.change(Edit(number, number, [new], kind), name, meant)

    @property
    def charged(self) -> list[Slip]:
        return [slip for slip in self.slips if slip.kind != NEWER]
