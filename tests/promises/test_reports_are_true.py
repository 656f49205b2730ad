"""Every claim of a report is tested. WSGRADE_SEEDS=300 audits that many, and all the drafts."""

import functools
import os
import tempfile
from pathlib import Path

import pytest

from grader.authoring.handout.public import public_part

from support.audit.auditor import Audit
from support.audit.programs import cases, drafts, seeded
from support.helpers import ROOT, built_in, finding, grade, wsgrade
from support.mistakes import SOLUTIONS, edited

SEEDS = int(os.environ.get("WSGRADE_SEEDS", 0))


SAMPLES = [*cases(), *drafts(), *map(seeded, range(SEEDS))] if SEEDS else [*map(seeded, range(8))]


CRASHES = "def reverse_string(string):\n    string[len(string)]\n"


HOME = tempfile.TemporaryDirectory()


@functools.cache
def folder_for(source):
    if source.parent == ROOT / "assignments":
        return source
    folder = Path(tempfile.mkdtemp(dir=HOME.name), "lab")
    assert wsgrade("new", folder, "--from", source).returncode == 0
    return folder


def report_on(sample, on_server):
    folder = folder_for(sample.source)
    assignment = built_in(folder.name if folder == sample.source else str(folder))
    return grade(sample.files, assignment if on_server else public_part(assignment), search=True)


@pytest.mark.slow
@pytest.mark.parametrize("on_server", [True, False], ids=["server", "check.pyz"])
@pytest.mark.parametrize("sample", SAMPLES, ids=lambda sample: sample.name)
def test_every_claim_is_true(sample, on_server):
    audit = Audit(report_on(sample, on_server), sample.files, folder_for(sample.source), on_server)
    assert not (claims := audit.false_claims()), "\n".join(["", *(f"FALSE {c}" for c in claims)])


@pytest.mark.slow
def test_the_auditor_finds_each_kind_of_false_claim():
    folder = ROOT / "assignments/wordsearch"
    crashing = edited(SOLUTIONS["find"], ("def reverse_string(string):\n", CRASHES))
    files = {"wordsearch.py": crashing}
    report = grade(files)
    crash = finding(report, "crash")
    assert not Audit(report, files, folder).false_claims()
    for kind, lie in [
        ("line", {"line": crash["line"] + 1}),
        ("example", {"example": "you gave  'nothing of the kind'"}),
        ("calls", {"calls": "line 1: parse_word('A', 0) gave 'A'"}),
        ("cost", {"checks": ["parse_word 1"], "costs": {"parse_word 1": 1}}),
        ("command", {"command": "python3 -c 'import wordsearch'"}),
    ]:
        claims = Audit(report | {"findings": [crash | lie]}, files, folder).false_claims()
        assert any(claim.startswith(kind) for claim in claims), kind
    for states in ({"parse_word": "wrong"}, {"reverse_string": "works"}):
        assert Audit(report | {"progress": states}, files, folder).false_claims()
