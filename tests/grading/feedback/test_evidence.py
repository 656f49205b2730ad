from support.helpers import codes, finding, grade, submission
from support.mistakes import edited
from support.report_cases import COINS, report_on


def test_a_stray_print_is_not_charged_for_what_main_leaves_out(tmp_path):
    assert finding(report_on("main-prints-nothing", tmp_path), "prints-not-returns")["points"] < 2


def test_a_crash_is_not_put_down_to_a_function_that_its_test_never_reaches(coins_lab):
    printing = ("return round(float(amount) * 100)", "print(round(float(amount) * 100))")
    coins = edited(COINS["coins.py"], printing, ("= cents // worth", "= counts // worth"))
    result = grade(COINS | {"coins.py": coins}, coins_lab)
    assert "count_coins 1" in finding(result, "crash")["checks"]
    assert "count_coins 1" not in finding(result, "prints-not-returns")["checks"]


def test_a_helpers_debugging_print_is_not_taken_for_a_result():
    debugging = ('    backwards = ""', '    print("here")\n    backwards = ""')
    result = grade(submission(debugging, ('    return word + ": word not found"\n', "")))
    assert "prints-not-returns" not in codes(result)
    assert finding(result, "wrong-type")["function"] == "find_word"
