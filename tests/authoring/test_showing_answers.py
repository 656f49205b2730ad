from support.helpers import change, finding, grade, new, wsgrade
from support.output_labs import NUMBERS, PARITY


def test_the_reading_is_shown_and_can_be_narrowed(tmp_path):
    said = new(tmp_path / "lab", {"lab.py": PARITY, **NUMBERS})
    assert "[[odd]]\n    Half: [[1.5]]" in said
    wrong_half = {"lab.py": PARITY.replace("n / 2", "n * 2")}
    result = grade(wrong_half, tmp_path / "lab")
    assert result["score"] == 45
    assert "1 of 2 answers right" in finding(result, "wrong-answer")["example"]
    change(tmp_path / "lab/assignment.toml", "answers = []", 'answers = ["Half"]')
    assert "odd\n    Half: [[1.5]]" in wsgrade("verify", "-a", tmp_path / "lab").stdout
    assert grade(wrong_half, tmp_path / "lab")["score"] == 0
