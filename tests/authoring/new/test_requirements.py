from grader.authoring.folder import load

from support.helpers import new


def test_requirements_are_read_as_pip_reads_them(tmp_path):
    listed = "--index-url https://example.org/simple\n-r more.txt\n-e .\n"
    listed += "pyyaml>=6 \\\n    --hash=sha256:00  # pinned\n"
    files = {
        "requirements.txt": listed.encode("utf-16"),
        "more.txt": "tqdm @ https://example.org/t",
    }
    new(tmp_path / "a", files | {"lab.py": "print(input())", "a.in": "1"})
    assert load(str(tmp_path / "a")).packages == ["tqdm", "pyyaml>=6"]
