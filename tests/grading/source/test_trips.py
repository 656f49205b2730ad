from support.helpers import grade
from support.mean_lab import small_lab


def test_a_string_with_a_line_that_starts_with_while_is_left_alone(tmp_path):
    solution = 'print("""Wait\nwhile we add:""")\nprint(int(input()) + 1)\n'
    [found] = grade(
        {"lab.py": solution.replace("+", "-")},
        small_lab(tmp_path, solution, "4\n", "6\n"),
        search=True,
    )["findings"]
    assert (found["line"], found["sure"]) == (3, True)
