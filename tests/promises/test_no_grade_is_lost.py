"""No grade or decision is lost or changed between the download and the gradebook."""

import csv
import io
import re
import shutil
import zipfile
from random import Random

import pytest

from support import platform_models as sites
from support.doubling import work
from support.helpers import change, read_csv, refusal, write, wsgrade, zip_of

NAMES = [
    "Ann Lee",
    "Lee Ann",
    ".Dot Com",
    "Pat O'Brien",
    "Zoë Ørn",
    "李 明",
    "Jo 2nd",
    "A_B Link",
    "=Sum X",
    "Team Lee",
]


GROUPS = ["Rock 'n' Roll", "Lab 1/2", "Team Lee", "Group: 7", "Lab 1", "Lab 11"]


SEEDS = range(4)


def marks_in(feedback):
    texts = [
        zipfile.ZipFile(io.BytesIO(f)).read("report.html") if f[:2] == b"PK" else f
        for f in feedback
    ]
    return [set(re.findall(r"# (\w+)!", text.decode())) for text in texts]


def table(rows):
    text = io.StringIO()
    csv.writer(text).writerows(rows)
    return text.getvalue()


def command(doubling, folder, *options):
    roster = ["--roster", folder / "roster.csv"] if (folder / "roster.csv").exists() else []
    return (
        "class",
        folder / "d.zip",
        "-a",
        doubling,
        "--out",
        folder / "out",
        "--quick",
        *roster,
        *options,
    )


def run(doubling, folder, *options):
    done = wsgrade(*command(doubling, folder, *options))
    assert done.returncode == 0, done.stderr
    return done.stdout


def column(folder, name):
    return {row["id"]: row[name] for row in read_csv(folder / "out/grades.csv")}


@pytest.mark.slow
@pytest.mark.parametrize("seed", SEEDS)
def test_each_canvas_student_ends_with_their_own_grade_and_feedback(doubling, tmp_path, seed):
    random, anonymous = Random(seed), seed == 0
    users = dict(zip(map(str, random.sample(range(100, 999), len(NAMES))), NAMES))
    absent, partner, *present = random.sample(list(users), len(users))
    files, attachments, right = {}, {}, {user: random.randint(1, 9) for user in present}
    for turn in (1, 2):
        for user in present[: len(present) // turn]:
            number = str(5000 + len(attachments))
            name = random.choice(
                ["lab.py", "lab.zip", "linkedlist.zip"]
                if turn == 1
                else ["lab-1.py", "lab_fixed.zip"]
            )
            last = turn == 2 or user not in present[: len(present) // 2]
            text = work(right[user], f"u{user}") if last else work(10, "old")
            who = re.sub(r"[^\w.]", "", users[user].lower()) + random.choice(["", "_LATE"])
            who = f"anon_x{user}" if anonymous else f"{who}_{user}"
            files[f"{who}_{number}_{name}"] = zip_of({"lab.py": text}) if "zip" in name else text
            attachments[number] = user
    write(tmp_path, {"d.zip": zip_of(files)})
    if not anonymous:
        write(
            tmp_path,
            {
                "roster.csv": table(
                    [["Student", "ID", "Lab (9)"], *([n, u, "3"] for u, n in users.items())]
                )
            },
        )
    run(doubling, tmp_path)
    comments = sites.canvas_feedback(
        tmp_path / "out/canvas-feedback.zip", attachments, {f"x{u}": u for u in users}
    )
    assert {user: marks_in(own) for user, own in comments.items()} == {
        u: [{f"u{u}"}] for u in present
    }
    if not anonymous:
        grades, group = dict.fromkeys(users, "3"), [present[0], partner]
        sites.canvas_import(
            tmp_path / "out/canvas-import.csv", "Lab (9)", grades, dict.fromkeys(group, group)
        )
        wanted = {user: str(10 * right[user]) for user in present}
        assert grades == wanted | {absent: "3", partner: wanted[present[0]]}
        assert column(tmp_path, "student")[absent].lstrip("'") == users[absent]


def worksheet(users, groups=None, statuses=None):
    header = [
        "Identifier",
        "Full name",
        "Status",
        *["Group"] * bool(groups),
        "Grade",
        "Maximum grade",
        "Last modified (grade)",
    ]
    rows = [
        [
            f"Participant {user}",
            name,
            (statuses or {}).get(user, "Submitted for grading"),
            *([groups[user]] if groups else []),
            "",
            "100.00",
            "-",
        ]
        for user, name in users.items()
    ]
    return table([header, *rows])


@pytest.mark.slow(quick=1)
@pytest.mark.parametrize("seed", SEEDS)
def test_each_moodle_student_ends_with_their_own_grade_and_feedback(doubling, tmp_path, seed):
    random, in_groups = Random(seed), seed > 0
    users = dict(zip(map(str, random.sample(range(1, 12), len(NAMES))), NAMES))
    # A group's number is often some participant's too.
    units = (
        dict(zip(map(str, random.sample(range(1, 12), len(GROUPS))), GROUPS))
        if in_groups
        else users
    )
    unit_of = {user: list(units)[n % len(units)] for n, user in enumerate(users)}
    right = {unit: random.randint(1, 9) for unit in units}
    files = {
        f"{sites.moodle_folder(name, unit)}/lab.py": work(right[unit], f"w{unit}")
        for unit, name in units.items()
    }
    groups = {user: units[unit] for user, unit in unit_of.items()} if in_groups else None
    first = next(iter(users))
    write(
        tmp_path,
        {
            "d.zip": zip_of(files),
            "roster.csv": worksheet(users, groups),
            "a.csv": f"id,override,comment\n{first},1,Private\n",
        },
    )
    run(doubling, tmp_path, "--adjust", tmp_path / "a.csv")
    grades = sites.moodle_import(tmp_path / "out/moodle-import.csv", 100)
    assert grades == {user: 10 * right[unit] for user, unit in unit_of.items()} | {first: 1}
    owners = {unit: [user for user in users if unit_of[user] == unit] for unit in units}
    feedback = sites.moodle_feedback(tmp_path / "out/moodle-feedback.zip", owners)
    assert {user: marks_in(own) for user, own in feedback.items()} == {
        u: [{f"w{unit_of[u]}"}] for u in users
    }
    assert [user for user, [page] in feedback.items() if b"Private" in page] == [first] * (
        not in_groups
    )


@pytest.mark.slow(quick=1)
@pytest.mark.parametrize("seed", SEEDS[:2])
def test_each_gradescope_student_ends_with_their_own_grade_in_canvas(doubling, tmp_path, seed):
    random = Random(seed)
    ids = random.sample(["007", "7", "0012", "12", "120", "a7", "A7", "70"], 8)
    right, files, metadata = {}, {}, ""
    for number, members in enumerate([ids[:2], ids[2:3], ids[3:6], ids[6:7], ids[7:]]):
        right |= dict.fromkeys(members, number + 1)
        files[f"submission_{number}/lab.py"] = work(number + 1, "w")
        people = "".join(f"  - :name: Made Up\n    :sid: '{member}'\n" for member in members)
        when = "soon" if number == 4 else "2026-12-01 10:00:00 Z"
        metadata += f"submission_{number}:\n  :submitters:\n{people}  :created_at: {when}\n"
    roster = table(
        [
            ["Student", "ID", "SIS User ID", "Lab"],
            *(["Up, Made", 500 + n, own, ""] for n, own in enumerate(ids)),
        ]
    )
    write(
        tmp_path,
        {"d.zip": zip_of(files | {"submission_metadata.yml": metadata}), "roster.csv": roster},
    )
    run(doubling, tmp_path)
    grades = {str(500 + n): None for n in range(len(ids))}
    sites.canvas_import(tmp_path / "out/canvas-import.csv", "Lab", grades, {})
    assert list(grades.values()) == [str(10 * right[own]) for own in ids]
    assert [
        own for own, flags in column(tmp_path, "needs_a_look").items() if "time unreadable" in flags
    ] == ids[7:]


def folders(tmp_path, *names):
    write(tmp_path, {"d.zip": zip_of({f"{name}/lab.py": work(10, "w") for name in names})})


def adjust(tmp_path, text):
    return "--adjust", write(tmp_path, {"adjust.csv": text}) / "adjust.csv"


def test_decisions_are_not_dropped_by_forgetting_their_file(doubling, tmp_path):
    folders(tmp_path, "ana", "ben")
    run(doubling, tmp_path, *adjust(tmp_path, "id,override\nana,42\n"))
    assert "--adjust was left out" in refusal(*command(doubling, tmp_path))
    assert "ajust.csv is not there" in refusal(
        *command(doubling, tmp_path, "--adjust", tmp_path / "ajust.csv")
    )
    assert column(tmp_path, "final")["ana"] == "42"
    assert "ana (ana): 42 -> 100" in run(doubling, tmp_path, "--replace")


def test_forgetting_the_assignment_is_noticed(doubling, tmp_path):
    folders(tmp_path, "ana", "ben")
    first = wsgrade("check", doubling / "solution/lab.py", "--quick").stdout.splitlines()[0]
    assert "Did you forget -a" in first
    assert "forget" not in wsgrade("check", "examples/several_faults", "--quick").stdout
    said = wsgrade("class", tmp_path / "d.zip", "--out", tmp_path / "other", "--quick").stdout
    assert said.splitlines()[0] == first
    run(doubling, tmp_path)
    assert 'has grades for "Lab"' in refusal("class", tmp_path / "d.zip", "--out", tmp_path / "out")


def test_an_exact_id_wins_and_a_doubt_is_a_stop(doubling, tmp_path):
    folders(tmp_path, "007", "7")
    run(doubling, tmp_path, *adjust(tmp_path, "id,override\n7,1\n"))
    assert column(tmp_path, "final") == {"007": "100", "7": "1"}
    assert "could be 007 or 7" in refusal(
        *command(doubling, tmp_path, *adjust(tmp_path, "id,override\n07,1\n"))
    )


def test_a_part_of_a_day_is_a_day_and_days_with_no_policy_are_pointed_out(doubling, tmp_path):
    folders(tmp_path, "ana", "ben", "cy")
    decisions = adjust(tmp_path, "id,days_late,extension_days\nana,0.5,\nben,,2\ncy,2,0.5\n")
    assert "change no grade" in run(doubling, tmp_path, *decisions)
    assert column(tmp_path, "extension_days") == {"ana": "", "ben": "2", "cy": "0.5"}
    assert "an extension of 2 days" in (tmp_path / "out/reports/ben.html").read_text()
    strict = shutil.copytree(doubling, tmp_path / "strict")
    change(strict / "assignment.toml", "[gradescope]", "[late]\npercent_per_day = 10\n[gradescope]")
    assert "change no grade" not in run(strict, tmp_path, *decisions)
    assert column(tmp_path, "final") == {"ana": "90", "ben": "100", "cy": "80"}


@pytest.mark.parametrize(
    ("statuses", "flags"),
    [
        (["Submitted for grading"] * 2 + ["Draft (not submitted)"], "draft"),
        (["Abgegeben"] * 2 + ["Abgegeben - 2 Tage zu spät"], "status not understood"),
        (["Remis"] * 2 + ["Brouillon"], "status not understood"),
    ],
)
def test_a_moodle_status_that_is_not_plainly_on_time_is_flagged(
    doubling, tmp_path, statuses, flags
):
    users = dict(zip("123", NAMES))
    files = {
        f"{sites.moodle_folder(name, user)}/lab.py": work(10, "w") for user, name in users.items()
    }
    write(
        tmp_path,
        {"d.zip": zip_of(files), "roster.csv": worksheet(users, None, dict(zip(users, statuses)))},
    )
    assert statuses[2] in run(doubling, tmp_path)
    assert column(tmp_path, "needs_a_look") == {"1": "", "2": "", "3": flags}
    run(doubling, tmp_path, *adjust(tmp_path, "id,seen\n3,yes\n"))
    assert column(tmp_path, "needs_a_look")["3"] == ""


def test_the_list_of_changes_is_true_of_the_last_run(doubling, tmp_path):
    write(tmp_path, {"d.zip": zip_of({"leeann_101_5001_lab.py": work(10, "w")})})
    run(doubling, tmp_path)
    decisions, changes = adjust(tmp_path, "id,override\n101,5\n"), tmp_path / "out/changes.txt"
    run(doubling, tmp_path, *decisions)
    assert "100 -> 5" in changes.read_text()
    write(tmp_path, {"roster.csv": 'Student,ID\n"Lee, Ann",101\n'})
    run(doubling, tmp_path, *decisions)
    assert changes.read_text().startswith("No grade moved")
    assert column(tmp_path, "student") == {"101": "Lee, Ann"}


def test_a_file_that_is_handed_in_again_leaves_the_rest_of_its_zip(doubling, tmp_path):
    first = zip_of({"work/lab.py": work(3, "old"), "work/parts.py": work(10, "w")})
    files = {"lee_101_5001_lab.zip": first, "lee_101_5002_lab-1.py": "from parts import double\n"}
    write(tmp_path, {"d.zip": zip_of(files)})
    assert "Ignored lab.zip, as a later upload replaces it" in run(doubling, tmp_path)
    assert column(tmp_path, "final") == {"101": "100"}
