# Hidden checks from `wsgrade strengthen`, with the solution's answers. Delete any that is unfair,
# and run `wsgrade verify --rewrite`. It will not come back.
import pytest
from marks import letter, mean


def test_letter_1():
    # The only check that catches `if mark > 90:` on line 3.
    assert letter(90) == 'A'


def test_letter_2():
    # The only check that catches `if mark > 80:` on line 5.
    assert letter(80) == 'B'


def test_letter_3():
    # The only check that catches `if mark >= 89:` on line 3.
    assert letter(89) == 'B'


def test_letter_4():
    # The only check that catches `if mark >= 79:` on line 5.
    assert letter(79) == 'C'


def test_letter_5():
    # The only check just above the boundary of 90 on line 3.
    assert letter(91) == 'A'


def test_letter_6():
    # The only check just above the boundary of 80 on line 5.
    assert letter(81) == 'B'


def test_letter_7():
    # A larger input, on which mistakes that cancel in small ones show.
    assert letter(50) == 'C'


def test_letter_8():
    # A larger input, on which mistakes that cancel in small ones show.
    assert letter(48) == 'C'


def test_letter_9():
    # A larger input, on which mistakes that cancel in small ones show.
    assert letter(15) == 'C'


def test_mean_1():
    # The only check that catches `return sum(marks) // len(marks)` on line 12.
    assert mean([1, 4]) == pytest.approx(2.5, rel=1e-6, abs=1e-09)


def test_mean_2():
    # The only check with a long list, of odd length.
    assert mean([1, 2, 6, 9, 90]) == pytest.approx(21.6, rel=1e-6, abs=1e-09)


def test_mean_3():
    # The only check with a long list, of even length.
    assert mean([2, 9, 53, 60, 90, 95]) == pytest.approx(51.5, rel=1e-6, abs=1e-09)


def test_mean_4():
    # A larger input, on which mistakes that cancel in small ones show.
    assert mean([2, 86, 94]) == pytest.approx(60.666666666666664, rel=1e-6, abs=1e-09)


def test_mean_5():
    # A larger input, on which mistakes that cancel in small ones show.
    assert mean([64, 70, 95]) == pytest.approx(76.33333333333333, rel=1e-6, abs=1e-09)


def test_mean_6():
    # A larger input, on which mistakes that cancel in small ones show.
    assert mean([9, 70, 90]) == pytest.approx(56.333333333333336, rel=1e-6, abs=1e-09)
