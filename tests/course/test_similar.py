from random import Random

import pytest

from support.gradebooks import RIGHT, run
from support.helpers import read_csv, write, zip_of


def made_up_functions(random, names):
    """Each student has the same outline, and some lines of their own."""
    steps = [
        "{a} += {b} % 7",
        "if {a} > {b}: {b} = {a} - 1",
        "{b} = max({a}, {b} * 2)",
        "for {c} in range({a}): {b} -= {c}",
        "{a} = len(str({b}))",
        "while {a} < 0: {a} += 3",
        "{c} = [{a}, {b}]",
        "{b} = abs({a} // 2)",
    ]
    functions = []
    for name in names[3:]:
        body = [random.choice(steps).format(**dict(zip("abc", names))) for _ in range(5)]
        functions.append(
            f"def {name}({names[0]}, {names[1]}):\n    "
            + "\n    ".join(body)
            + f"\n    return {names[1]}\n"
        )
    return functions


@pytest.mark.slow
def test_planted_copies_are_among_the_top_ten_pairs(late_lab, tmp_path):
    files = {
        f"s{n:03}/lab.py": RIGHT + "\n".join(made_up_functions(Random(n), "abcfgh"))
        for n in range(115)
    }
    for n in range(5):
        copy = made_up_functions(Random(20 * n), ["one", "two", "i", "first", "second", "third"])[
            ::-1
        ]
        files[f"copy{n}/lab.py"] = "# All my own work.\n" + "\n".join([*copy, RIGHT])
    write(tmp_path, {"d.zip": zip_of(files)})
    run(late_lab, tmp_path)
    top = {
        (row["student"], row["other_student"])
        for row in read_csv(tmp_path / "out/similar.csv")[:10]
    }
    assert {(f"copy{n}", f"s{20 * n:03}") for n in range(5)} <= top
    rows = read_csv(tmp_path / "out/grades.csv")
    assert {row["score"] for row in rows} == {"100"}
    assert sum("similar" in row["needs_a_look"] for row in rows) == 10
    assert "similar" not in (tmp_path / "out/reports/copy0.html").read_text()
