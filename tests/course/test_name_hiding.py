import re
from random import Random

import pytest

from grader.course.gradebook import Handin, Row
from grader.course.name_hiding import BLOT, NameHider
from grader.grading.source.archives import Entry
from grader.grading.source.source import Source

from support.helpers import built_in, new, write, wsgrade

SOLUTION = """\
def greet(name):
    return "Hello, " + name

def longest(names):
    return max(names, key=len)

if __name__ == "__main__":
    print(greet(input()))
"""


TESTS = """\
from lab import *
assert greet("Emma") == "Hello, Emma"
assert longest(["a", "bb"]) == "bb"
"""


FIRST = [
    "Emma",
    "José",
    "Wei",
    "Priya",
    "Bartholomew",
    "Zoë",
    "Kofi",
    "Ingrid",
    "Max",
    "Tariq",
    "Uma",
    "Jo",
]


LAST = [
    "Ng",
    "O'Neil",
    "McDonald",
    "Zielinski",
    "Okafor",
    "Vu",
    "Haddad",
    "Quist",
    "Ruiz",
    "Yoon",
    "Adler",
    "Fox",
]


SIGNATURES = [
    "# Name: {first}\n# {last}, {login}@example.edu\n",
    '"""Lab 1, by {first} {last} ({login}).\n\n{number}\n"""\n',
    'AUTHOR = "{first} {last}"\nSTUDENT_ID = {number}\n',
    'print("{first}", "{last}".upper(), f"{{1}} {login}")\n',
    "def {word}_helper({login}):\n    return {login}\n",
    "class {Word}Error(Exception):\n    {lower}count = 0\n",
    "import {Word}_p2\n",
    "from {login} import *\n",
    "{first} {last}\n",
    'raise ValueError("{login} gives up")\n',
]


MISTAKES = [
    ('"Hello, "', '"Hello from {first}, "'),
    ("def longest(names):", "def longest_{word}(names):"),
    ("max(names, key=len)", "min(names, key=len)  # {last}"),
    ("(names):", "({login})"),
    ("+ name", "+ {word}"),
]


def made_up_class(random):
    files, roster, secrets = {}, ["Student,ID,SIS User ID,SIS Login ID"], set()
    people = zip(random.sample(FIRST, 12), random.sample(LAST, 12))
    for user, (first, last) in enumerate(people, 48100):
        plain = [re.sub(r"[^A-Za-z]", "", name) for name in (first, last)]
        login, number = f"{plain[0][0]}{plain[1]}{user % 97}".lower(), 90_000_000 + 7 * user
        words = {
            "word": "_".join(plain).lower(),
            "Word": "".join(plain),
            "lower": "".join(plain).lower(),
        }
        words |= {"first": first, "last": last, "login": login, "number": number}
        old, wrong = random.choice(MISTAKES)
        text = "".join(random.sample(SIGNATURES, 3)).format(**words)
        text += SOLUTION.replace(old, wrong.format(**words))
        prefix = f"{(plain[1] + plain[0]).lower()}_{user}_7{user}"
        files[f"{prefix}_{random.choice(['lab', words['Word'] + '_lab'])}.py"] = text
        if random.random() < 0.4:
            files[f"{prefix}1_{words['Word']}_p2.py"] = f"{plain[0]} = 1\n"
        roster.append(f'"{last}, {first}",{user},{number},{login}')
        secrets |= {
            first,
            *last.split("'")[-1:],
            *plain,
            login,
            str(user),
            str(number),
            words["lower"],
            "p2",
        }
    return files, "\n".join(roster), secrets


@pytest.mark.parametrize("seed", range(2))
def test_no_part_of_a_name_is_in_the_visible_text(page, tmp_path, seed):
    files, roster, secrets = made_up_class(Random(seed))
    new(tmp_path / "lab", {"lab.py": SOLUTION, "tests.py": TESTS, "a.in": "Emma\n", "b.in": "Al\n"})
    write(tmp_path / "class", files)
    write(tmp_path, {"roster.csv": roster, "adjust.csv": "id,comment\n48100,Thank you Emma\n"})
    flags = ["-a", "lab", "--out", "out", "--roster", "roster.csv", "--adjust", "adjust.csv"]
    assert wsgrade("class", "class", *flags, "--jobs", 1, cwd=tmp_path).returncode == 0
    page.goto((tmp_path / "out/index.html").as_uri())
    page.get_by_label("Hide names").check()
    text = page.inner_text("body")
    for name in page.locator("template[id]").evaluate_all("all => all.map(one => one.id)"):
        page.evaluate("open => change({ open })", name)
        text += page.inner_text("dialog")
    assert "def greet(name):" in text and "not shown while names are hidden" in text
    # Python's own max is in everybody's code, and says nothing of Max.
    parts = set(re.findall(r"[A-Z]?[^\W\dA-Z_]+|[A-Z]+|\d+", text.replace("max(", "")))
    assert {part.lower() for part in parts} & {secret.lower() for secret in secrets} == set()
    assert [s for s in secrets if (len(s) > 3 or s == "p2") and s.lower() in text.lower()] == []


@pytest.mark.parametrize(
    ("code", "shown"),
    [
        ("row = 3  # Jane's", "row = 3  "),
        (
            'def f():\n    """Row by row.\n\n    word"""\n    return 1',
            "def f():\n    \n\n\n    return 1",
        ),
        ('print("word not found, cries Bob")', 'print("word not found, * *")'),
        ("janedoe = DoeJ = wandacount = 90017744", "* = * = * = *"),
        ("total = max(index, 100)", "total = max(index, 100)"),
        ("import Quill_p2", "import *"),
    ],
)
def test_code_keeps_its_lines_and_loses_its_names(code, shown):
    handin = Handin("doejane", "7", False, [Entry("Quill_p2.py", 0, bytes)], [])
    hider = NameHider(built_in("wordsearch"), ["Zielinski, Wanda", "Max Roe"])
    blotted = hider.blotted(Source("lab.py", code.encode()), Row(handin, None, "", None))
    assert blotted.replace(BLOT, "*") == shown
