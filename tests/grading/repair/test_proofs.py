import pytest

from support.drafts import draft, in_check_pyz, in_its_own_lab


def test_an_edit_that_only_fits_the_instructors_assert_is_not_offered(tmp_path):
    [found] = in_its_own_lab("instructors-assert", tmp_path)["findings"]
    assert (found["code"], found["function"], found["line"]) == ("wrong-answer", "boxes", None)
    assert "0x" not in found["example"]


@pytest.mark.slow
def test_a_finding_that_is_renamed_drops_the_picture_of_its_first_cause():
    first = draft("flat-03", in_check_pyz())["findings"][0]
    assert (first["form"], first["line"], first["picture"]) == ("minus one", 25, "")
