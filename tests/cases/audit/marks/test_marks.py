from marks import best_place, letter, mean


def test_mean():
    assert mean([2, 4]) == 3
    assert mean([1, 2, 9]) == 4
    assert mean([]) == 0
    assert mean([7]) == 7


def test_best_place():
    assert best_place([5, 9, 1]) == 1
    assert best_place([8, 3, 8]) == 0
    assert best_place([1, 2, 6]) == 2
    assert best_place([4]) == 0


def test_letter():
    assert letter(80) == "A"
    assert letter(79) == "B"
    assert letter(60) == "B"
    assert letter(12) == "F"
