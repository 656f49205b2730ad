from support.helpers import grade, new


def test_a_leftover_file_of_the_students_is_not_taken_for_one_that_was_written(tmp_path):
    program = "def save():\n    with open('log.txt', 'a') as f:\n        f.write('x')\n"
    tests = "from lab import save\nsave()\nassert open('log.txt').read() == 'x'\n"
    new(tmp_path / "a", {"lab.py": program, "test_lab.py": tests})
    assert grade({"lab.py": program, "log.txt": "xxx"}, tmp_path / "a")["score"] == 100
    idle = "def save():\n    return len('log.txt')\n"
    assert grade({"lab.py": idle, "log.txt": "x"}, tmp_path / "a")["score"] == 0
