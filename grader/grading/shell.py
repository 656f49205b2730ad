"""Write a command so that a student can type it."""

import re
import shlex
from collections.abc import Iterable

# A Unix shell and Command Prompt each give some of these a meaning inside double quotes.
SPECIAL = re.compile(r'["$`\\!%\n]')


def quoted(word: str, windows: bool) -> str:
    """Command Prompt does not take single quotes, and both take double ones."""
    if shlex.quote(word) == word:
        return word
    if windows:
        return '"' + re.sub(r'(\\*)"', r'\1\1""', re.sub(r"(\\+)$", r"\1\1", word)) + '"'
    return shlex.quote(word) if SPECIAL.search(word) else f'"{word}"'


def command_line(words: Iterable[str], windows: bool = False) -> str:
    return " ".join(quoted(word, windows) for word in words)
