import pytest

from support.helpers import codes, finding, grade
from support.mistakes import SOLUTIONS, THOROUGH, edited

FUNCTIONS, MAIN = SOLUTIONS["find"].split("def main():")


GUARD = 'if __name__ == "__main__":\n    main()\n'


SPLIT = {
    "funcs.py": FUNCTIONS,
    "wordsearch.py": f"from funcs import *\ndef main():{MAIN}",
    "wstests.py": THOROUGH,
}


ASSERTS = THOROUGH.partition("\n\n")[2]


LAYOUTS = {
    "functions apart": SPLIT,
    "all apart": SPLIT
    | {"funcs.py": SOLUTIONS["find"], "wordsearch.py": f"from funcs import main\n{GUARD}"},
    "tests import the names": SPLIT | {"wstests.py": f"from funcs import *\n{ASSERTS}"},
    "tests import the module": SPLIT
    | {"wstests.py": "import funcs\n" + ASSERTS.replace("assert ", "assert funcs.")},
    "renamed by the course site": {
        "funcs-1.py": FUNCTIONS,
        "finder.py": SPLIT["wordsearch.py"],
        "wstests.py": THOROUGH,
    },
}


@pytest.mark.slow(quick=2)
@pytest.mark.parametrize("layout", LAYOUTS)
def test_it_earns_full_marks(layout):
    result = grade(LAYOUTS[layout])
    assert (result["score"], result["findings"]) == (100, [])


@pytest.mark.slow(quick=1)
@pytest.mark.parametrize(
    ("edit", "code"),
    [
        (("backwards += string[i]", "backwards += string[i + 1]"), "crash"),
        (("backwards += string[i]", "backwards += string[i : i + 1]"), "banned-construct"),
        (("backwards += string[i]", "backwards += string[i"), "syntax-error"),
    ],
)
def test_a_finding_names_the_right_file(edit, code):
    result = grade(SPLIT | {"funcs.py": edited(FUNCTIONS, edit)}, search=True)
    assert codes(result) == [code]
    assert (finding(result, code)["file"], finding(result, code)["line"]) == ("funcs.py", 18)
    assert code == "banned-construct" or list(result["repaired"]) == ["funcs.py"]
