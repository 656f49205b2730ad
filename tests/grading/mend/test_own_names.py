import pytest

from support.helpers import grade
from support.report_cases import COINS


@pytest.mark.slow
def test_a_file_under_a_name_of_its_own_is_a_slip(coins_lab):
    main = COINS["change.py"].replace("from coins", "from AB_coins")
    for files in ({"change.py": main}, {"AB_change.py": main}, {"change.py": COINS["change.py"]}):
        result = grade(files | {"AB_coins.py": COINS["coins.py"]}, coins_lab, search=True)
        [found] = result["findings"]
        assert (result["score"], found["title"]) == (95, "AB_coins.py must be called coins.py")


def test_a_function_under_its_own_name_is_renamed_in_every_file_unless_it_is_another(coins_lab):
    files = {
        name: COINS[name].replace("to_cents", "pennies_in") for name in ("change.py", "coins.py")
    }
    assert grade(files, coins_lab)["score"] == 95
    unrelated = {"change.py": "print(1)\n", "coins.py": "def double(n):\n    return 2 * n\n"}
    assert not any(found["mended"] for found in grade(unrelated, coins_lab)["findings"])
