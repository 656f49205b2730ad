import pytest

from support.helpers import files_in, grade, wsgrade
from support.output_labs import OUTPUT_CASES, case_lab


@pytest.mark.slow
def test_strengthen_keeps_the_names_of_constants(tmp_path):
    lab = case_lab("named-constants", tmp_path)
    assert "new checks" in wsgrade("strengthen", "-a", lab, "--accept", "all").stdout
    assert grade(files_in(OUTPUT_CASES / "named-constants/student"), lab)["score"] == 100
