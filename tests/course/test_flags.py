import re

import pytest

from grader.course import flags
from grader.course.final import Decisions

from support.helpers import ROOT

RAISED = [flags.LATE, flags.NO_MANUAL, flags.SIMILAR, flags.OVER_TOTAL]


@pytest.mark.parametrize(
    ("decided", "left"),
    [
        ({}, [flags.SIMILAR, flags.OVER_TOTAL, flags.LATE, flags.NO_MANUAL]),
        ({"days_late": 0}, [flags.SIMILAR, flags.OVER_TOTAL, flags.NO_MANUAL]),
        ({"seen": True}, [flags.NO_MANUAL]),
        ({"override": 130}, [flags.OVER_TOTAL]),
        ({"override": 130, "seen": True}, []),
    ],
)
def test_a_decision_settles_only_what_it_answers(decided, left):
    assert flags.unsettled(RAISED, Decisions(**decided)) == left


def test_every_flag_that_grading_raises_has_its_place_in_the_order():
    text = "".join(
        (ROOT / "grader/grading" / name).read_text()
        for name in ("assemble.py", "assess/scoring.py")
    )
    raised = re.findall(r'(?:flags\.append\(|flags = \[|yield )"(.*?)"', text)
    assert len(raised) == 7
    assert set(raised) <= set(flags.GRAVEST_FIRST)
