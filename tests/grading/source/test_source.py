from support.helpers import check, finding, submission, write
from support.mistakes import SOLUTIONS


def test_source_is_read_as_python_reads_it(tmp_path):
    windows = {
        name: b"\xef\xbb\xbf" + text.replace("\n", "\r\n").encode()
        for name, text in submission().items()
    }
    assert check(write(tmp_path, windows))["score"] == 100
    latin = b"# coding: latin-1\n# Jos\xe9\n" + SOLUTIONS["find"].encode()
    assert check(write(tmp_path, {"wordsearch.py": latin}))["score"] == 100
    result = check(write(tmp_path, {"wordsearch.py": SOLUTIONS["find"].encode("utf-16")}))
    assert "UTF-8" in finding(result, "syntax-error")["message"]
