"""The labs in cases/grades, each with a submission that is easy to misgrade."""

from support.helpers import ROOT, files_under, new

GRADE_CASES = ROOT / "tests/cases/grades"


SIGNED_NUMBERS = {"a.in": "3\n", "b.in": "8\n", "c.in": "21\n"}


def set_case(name, tmp_path):
    new(tmp_path / "a", files_under(GRADE_CASES / name / "solution"))
    return tmp_path / "a"


TODAY = """\
import datetime, time
n = int(input())
time.sleep(60 * n)
print(datetime.date.today(), datetime.datetime.now().strftime("%H:%M"), time.strftime("%Y"))
"""


DICE = "import random\nn = int(input())\nsmall = random.randint(1, 20)\n"


DICE += "big = random.randint(100, 999)\nprint(small + n, big)\n"
