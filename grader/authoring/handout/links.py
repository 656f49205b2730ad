"""The pictures that a handout shows and the files that it links to, which must travel with it."""

from collections.abc import Iterator
from html.parser import HTMLParser
from pathlib import Path
from urllib.parse import unquote, urlsplit

from grader.authoring.handout.markdown import tokens_in, without_comments
from grader.grading.model.errors import GraderError

# A link never carries these to students, as they may hold a solution or a hidden check.
PRIVATE_ENDINGS = (".py", ".toml", ".in", ".args", ".out")
PRIVATE_FOLDERS = {"solution", "hidden", "checks", "given"}


class Pictures(HTMLParser):
    def __init__(self, html: str) -> None:
        super().__init__()
        self.sources: list[str] = []
        self.feed(html)

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        self.sources += [value for key, value in attrs if (tag, key) == ("img", "src") and value]


def targets_in(markdown: str, pictures: bool) -> Iterator[str]:
    """Yield the path of each picture, or else of each link. One on the web is left to the web."""
    for token in tokens_in(without_comments(markdown)):
        addresses = []
        if token.type == ("image" if pictures else "link_open"):
            addresses = [str(token.attrs["src" if pictures else "href"])]
        elif pictures and token.type in ("html_block", "html_inline"):
            addresses = Pictures(token.content).sources
        for address in map(urlsplit, addresses):
            if address.path and not address.scheme and not address.netloc:
                yield unquote(address.path).removeprefix("./")


def path_within(name: str, folder: Path) -> Path | None:
    path = (folder / name).resolve()
    inside = path.is_relative_to(folder.resolve()) and not Path(name).is_absolute()
    return path.relative_to(folder.resolve()) if inside and path.is_file() else None


def pictures_in(markdown: str, folder: Path) -> dict[str, bytes]:
    pictures = {}
    for name in targets_in(markdown, pictures=True):
        path = path_within(name, folder)
        if path is None:
            raise GraderError(
                f"the handout shows {name}, which is not a file in {folder} or below it"
            )
        pictures[path.as_posix()] = (folder / path).read_bytes()
    return pictures


def linked_files(markdown: str, folder: Path) -> dict[str, bytes]:
    paths = filter(None, (path_within(name, folder) for name in targets_in(markdown, False)))
    return {
        path.as_posix(): (folder / path).read_bytes()
        for path in paths
        if path.suffix not in PRIVATE_ENDINGS and PRIVATE_FOLDERS.isdisjoint(path.parts)
    }
