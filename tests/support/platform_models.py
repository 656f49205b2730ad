"""What each course site does with our files, as far as its import rules are known."""

import re
import zipfile

from support.helpers import read_csv


def members_of(path):
    with zipfile.ZipFile(path) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def canvas_import(path, column, grades, groups):
    """A row is matched on ID. A blank erases, and a score goes to the member's whole group."""
    for row in read_csv(path):
        if row["ID"] in grades:
            for member in groups.get(row["ID"], [row["ID"]]):
                grades[member] = row[column] or None


def canvas_feedback(path, attachments, anonymous_ids):
    """Return each user's comments. `attachments` holds the owner of each upload."""
    comments = {}
    for name, content in members_of(path).items():
        parts = name.split("_")
        if parts[-1].startswith("link"):
            continue
        if parts[0] == "anon":
            user, attachment = anonymous_ids.get(parts[1]), parts[2]
        else:
            user, attachment = [part for part in parts if part.isdigit()][:2]
        if attachments.get(attachment) == user:
            comments.setdefault(user, []).append(content)
    return comments


def moodle_folder(name, number):
    plain = re.sub("[/:']", "", name).replace("_", " ")
    return f"{plain}_{number}_assignsubmission_file"


def moodle_import(path, most):
    """A grade that is blank or over the maximum is skipped, as is a row with no time."""
    grades = {}
    for row in read_csv(path):
        assert "Feedback comments" not in row  # Even a blank one would overwrite.
        if row["Grade"] and float(row["Grade"]) <= most and row["Last modified (grade)"]:
            grades[re.search(r"\d+$", row["Identifier"])[0]] = float(row["Grade"])
    return grades


def moodle_feedback(path, owners):
    """`owners` holds who is meant by each number: a participant or, with groups, the members."""
    files = {}
    for name, content in members_of(path).items():
        for participant in owners.get(name.split("_")[1], []):
            files.setdefault(participant, []).append(content)
    return files
