"""However tests are written, no hidden value and no stray file reaches a student."""

import random

import pytest

from grader.authoring.folder import load

from support.helpers import change, new, zip_of
from support.secrets_kept import DOUBLE, handout, read_by_a_student, text_of


def table_of(rows):
    return repr([(given, answer) for _, given, answer in rows])


def set_up(rows, file):
    text = "import unittest\nclass T(unittest.TestCase):\n    def setUp(self):\n"
    text += "".join(f"        self.{name} = ({given}, {answer})\n" for name, given, answer in rows)
    for name, _, _ in rows:
        text += f"    def test_{name}(self):\n"
        text += f"        self.assertEqual(dbl(self.{name}[0]), self.{name}[1])\n"
    return {file: text}, [f"test_{name}" for name, _, _ in rows]


def by_key(rows, parameter, look_up):
    return "".join(
        f"def test_{name}({parameter}):\n    x, y = {look_up}[{name!r}]\n    assert dbl(x) == y\n"
        for name, _, _ in rows
    ), {name: (given, answer) for name, given, answer in rows}


def fixture(rows, file):
    text, table = by_key(rows, "known", "known")
    conftest = f"import pytest\n@pytest.fixture\ndef known():\n    return {table}\n"
    return {file: text, "conftest.py": conftest}, [f"test_{name}" for name, _, _ in rows]


def helper_module(rows, file):
    text, table = by_key(rows, "", "answers()")
    helper = f"def answers():\n    {str(table)!r}\n    return {table}\n"
    files = {file: "from util import answers\n" + text, "util.py": helper}
    return files, [f"test_{name}" for name, _, _ in rows]


def checking_helper(rows, file):
    _, table = by_key(rows, "", "")
    helper = (
        f"from m import dbl\ndef check(key):\n    x, y = {table}[key]\n    assert dbl(x) == y\n"
    )
    text = "".join(f"def test_{name}():\n    check({name!r})\n" for name, _, _ in rows)
    files = {file: "from common import check\n" + text, "common.py": helper}
    return files, [f"test_{name}" for name, _, _ in rows]


def parametrized(rows, file):
    text = f"import pytest\nROWS = {table_of(rows)}\n@pytest.mark.parametrize('x, y', ROWS)\n"
    text += f"def test_rows(x, y):\n    {table_of(rows)!r}\n    assert dbl(x) == y\n"
    return {file: text}, [f"test_rows__{n}" for n in range(1, len(rows) + 1)]


def table_used_twice(rows, file):
    files, users = parametrized(rows, file)
    files[file] += "def test_all():\n    for x, y in ROWS:\n        assert dbl(x) == y\n"
    return files, [(user, "test_all") for user in users]


def constants(rows, file):
    text = "".join(f"{name} = {given}\n{name}_2 = {answer}\n" for name, given, answer in rows)
    text += "def test_list():\n" + "".join(f"    assert dbl({n}) == {n}_2\n" for n, _, _ in rows)
    return {file: text}, [f"test_list__{n}" for n in range(1, len(rows) + 1)]


def script(rows, file):
    text = "import logging\ndone = []\n"
    for place, (_, given, answer) in enumerate(rows):
        remark = [
            f"print('dbl({given}) should be {answer}', dbl({given}))\n",
            f"logging.info('{given}')\n",
            f"print('{answer}', len(done))\n",
        ][given % 3]
        check = f"assert dbl({given}) == {answer} + len(done), 'not {answer}'\n"
        text += remark + check if place % 2 else check + remark
    return {file: text}, [f"assert {n}" for n in range(1, len(rows) + 1)]


def data_files(rows, file):
    files = {f"data/{name}.txt": f"{given} {answer}" for name, given, answer in rows}
    files[file] = "".join(
        f"def test_{name}():\n    x, y = open('data/' + '{name}' + '.txt').read().split()\n"
        "    assert dbl(int(x)) == int(y)\n"
        for name, _, _ in rows
    )
    return files, [f"test_{name}" for name, _, _ in rows]


WAYS = [set_up, fixture, helper_module, parametrized, table_used_twice, constants, script]


WAYS += [data_files, checking_helper]


STRAYS = ["m.py~", "m.py.bak", "solution.ipynb", "notes.txt", "KEY.md", "data/old.txt", "m_old.py"]


WRONG = "seen = []\ndef dbl(x):\n    seen.append(x)\n    print(seen)\n    return seen\n"


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(len(WAYS)))
def test_no_hidden_value_and_no_stray_file_reaches_a_student(seed, tmp_path):
    chance, lab = random.Random(seed), tmp_path / "lab"
    numbers = iter(chance.sample(range(10**8, 4 * 10**8), 100))
    strays = {name: f"# {next(numbers)}" for name in chance.sample(STRAYS, 4)}
    files, users = {"m.py": DOUBLE, **strays}, {}
    files["autograder.zip"] = zip_of({"m.py": strays[min(strays)]})
    for way in [WAYS[seed], *chance.sample([w for w in WAYS if w is not WAYS[seed]], 2)]:
        rows = [(name, (given := next(numbers)), 2 * given) for name in "abcde"]
        file = f"test_{way.__name__}.py"
        own, patterns = way(rows, file)
        files |= own | {file: "from m import dbl\n" + own[file]}
        for (_, *values), ends in zip(rows, patterns):
            users |= dict.fromkeys(map(str, values), (file, ends))
    new(lab, files)

    for chooser in ("the kit", "the instructor"):
        tests = load(str(lab)).graded_tests
        if chooser == "the instructor":
            for test in chance.sample([test for test in tests if not test.hidden], 2):
                change(lab / "assignment.toml", f'"{test.id}"', f'"{test.id}", hidden = true')
            tests = load(str(lab)).graded_tests
        secrets = [text[2:] for text in strays.values()]
        for value, (file, ends) in users.items():
            own = [test for test in tests if test.file == file and test.id.endswith(ends)]
            assert own
            secrets += [value] * any(test.marked_hidden for test in own)
        everything = text_of(handout(lab)[0]) + read_by_a_student(lab, {"m.py": WRONG})
        assert [secret for secret in secrets if secret in everything] == [], chooser
        if chooser == "the kit":
            assert not any(test.withheld for test in tests)
            assert any(value in everything for value in users)
    assert len(secrets) > len(strays)
