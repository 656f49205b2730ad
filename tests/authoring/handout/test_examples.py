import re
import zipfile

import pytest

from grader.authoring.folder import load

from support.helpers import wsgrade


@pytest.mark.slow(quick=1)
@pytest.mark.parametrize("name", ["wordsearch", "wordgrid", "wordframe"])
def test_the_example_is_whole(name, tmp_path):
    assert wsgrade("handout", "-a", name, "--out", tmp_path / "h.zip").returncode == 0
    page = zipfile.ZipFile(tmp_path / "h.zip").read("handout.md").decode()
    assert f"```\n{load(name).cases[0].expected}```" in page
    if name == "wordsearch":
        code = page.split("```python\n")[1].split("```")[0].splitlines()
        said = [(eval(line), int(re.search(r"# (-?\d)", line)[1])) for line in code]
        assert (-1, -1) in said and all(got == told for got, told in said)
