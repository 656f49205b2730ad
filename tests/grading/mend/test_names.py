from support.grade_cases import GRADE_CASES, set_case
from support.helpers import check


def test_a_file_name_in_another_case_is_named(tmp_path):
    result = check(
        GRADE_CASES / "file-name-case/student", "-a", set_case("file-name-case", tmp_path)
    )
    [found] = result["findings"]
    assert (found["line"], "Marks.txt" in found["example"]) == (2, True)
