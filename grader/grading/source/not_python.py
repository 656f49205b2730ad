"""Say what a file is that was handed in for a program, and what to hand in instead."""

from __future__ import annotations

import re

RESAVE = "Put the code in a .py file, with an editor made for programming, and hand that in."
NOTEBOOK = "a notebook. Export it as a Python script, and hand in that .py file."
DOCUMENT = f"a word processor's file. {RESAVE}"
ARCHIVE = "an archive that we cannot open. Hand in the .py files themselves, or a .zip."
PDF, PICTURE, PAGE = (f"{what}. {RESAVE}" for what in ("a PDF", "a picture", "a web page"))
COMPILED = "compiled code. Hand in the .py file that it was made from."
SHORTCUT = "a shortcut, which only points to a file on your machine. Hand in the .py file itself."
BY_ENDING = {
    "ipynb": NOTEBOOK,
    "doc|docx|odt|pages|rtf": DOCUMENT,
    "pdf": PDF,
    "png|jpg|jpeg|heic": PICTURE,
    "html|htm": PAGE,
    "rar|7z|tar|gz|tgz": ARCHIVE,
    "pyc": COMPILED,
    "lnk|url|webloc|alias|desktop": SHORTCUT,
    "txt": "a text file. If it holds your code, rename it so that it ends in .py.",
}
BY_CONTENT = {
    rb'\s*\{\s*"(cells|metadata|nbformat)"\s*:': NOTEBOOK,
    rb"\{\\rtf|\xd0\xcf\x11\xe0": DOCUMENT,
    rb"PK\x03\x04": f"a zip or a word processor's file, under another name. {RESAVE}",
    rb"%PDF": PDF,
    rb"L\0\0\0\x01\x14\x02|book\0\0\0\0mark|\[InternetShortcut\]": SHORTCUT,
    rb"\x89PNG|\xff\xd8\xff": PICTURE,
    rb"(?i)\s*<(!doctype html|html)": PAGE,
    rb"(?s)..\r\n[\0-\3]\0\0\0": COMPILED,
}


def by_ending(name: str) -> str:
    ending = name.rpartition(".")[2].lower()
    return next((what for endings, what in BY_ENDING.items() if ending in endings.split("|")), "")


def by_content(content: bytes) -> str:
    """Renaming a file to .py does not make it Python."""
    return next((what for start, what in BY_CONTENT.items() if re.match(start, content)), "")
