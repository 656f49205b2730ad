"""The labs in cases/output, which are graded by what they print."""

from support.helpers import ROOT, files_in, grade, new_from

OUTPUT_CASES = ROOT / "tests/cases/output"


def case_lab(name, tmp_path):
    new_from(tmp_path / name, OUTPUT_CASES / name / "solution")
    return tmp_path / name


def graded_case(name, tmp_path, student="student", search=False):
    return grade(files_in(OUTPUT_CASES / name / student), case_lab(name, tmp_path), search)


PARITY = 'n = int(input())\nprint("even" if n % 2 == 0 else "odd")\nprint("Half:", n / 2)\n'


NUMBERS = {f"c{n}.in": f"{n}\n" for n in (3, 4, 7, 10)}
