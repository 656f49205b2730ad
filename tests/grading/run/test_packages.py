from support.helpers import grade, new


def test_a_package_is_there_for_a_program_that_a_test_starts_and_the_kit_is_not(tmp_path):
    program = "import yaml\nprint(yaml.safe_load(input())['a'])\n"
    tests = (
        "import subprocess\ndef test_it():\n"
        "    assert subprocess.check_output('echo a: 1 | python lab.py', shell=True) == b'1\\n'\n"
    )
    files = {"lab.py": program, "test_lab.py": tests, "a.in": "a: 2\n"}
    new(
        tmp_path / "a",
        files | {"requirements.txt": "\ufeffPyYAML >= 5  # ours\r\nwordsearch-kit\r\n"},
    )
    assert grade(files, tmp_path / "a")["score"] == 100
    for module in ("grader", "tqdm"):
        result = grade({"lab.py": f"import {module}\nprint({module})\n"}, tmp_path / "a")
        assert f"imports {module}, which is not available" in result["findings"][0]["title"]
