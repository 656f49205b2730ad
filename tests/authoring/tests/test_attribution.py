from support.drafts import in_its_own_lab


def test_the_function_that_a_test_calls_has_its_points(tmp_path):
    [found] = in_its_own_lab("wrong-method", tmp_path)["findings"]
    assert (found["function"], found["title"].split()[0]) == ("positives", "positives")
