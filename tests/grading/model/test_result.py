from grader.grading.model.result import rounded


def test_a_half_rounds_up_however_it_was_summed():
    assert [rounded(48.125 + error) for error in (-1e-9, 0, 1e-9)] == [48.13] * 3
