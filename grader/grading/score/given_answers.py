"""Find what may be an answer in a student's output, and what their own verdicts stand for."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from operator import attrgetter

from grader.grading.model.check import VERDICT, Answer
from grader.grading.score.answers import Line, Output, choice_of, decoration, read, runs_in
from grader.grading.source.wording import TOKEN, Wording, folded

NEGATION = re.compile(r"not?|never|non|cannot|false|invalid|\w+n't")
LEAST_AGREEMENT = 0.5  # Between the cases that two verdicts come in, or between their words.
START = attrgetter("start")


def is_negative(words: Iterable[str]) -> bool:
    return sum(bool(NEGATION.fullmatch(word.lower())) for word in words) % 2 == 1


def agreement(one: Counter[object], other: Counter[object]) -> float:
    return sum((one & other).values()) / (sum((one | other).values()) or 1)


def quoted_in(wording: str, verdicts: Sequence[str], alike: Sequence[str]) -> list[str]:
    """Return the verdicts that stand whole in a wording. "not prime" does not also say "prime"."""
    found = [one for one in verdicts if f" {one} " in f" {wording} "]
    if len(found) == 1 and found[0] not in alike:  # The student has negated it.
        return []

    def is_part_of_another(one: str) -> bool:
        return any(one != other and f" {one} " in f" {other} " for other in found)

    return sorted((one for one in found if not is_part_of_another(one)), key=f" {wording} ".find)


def said_in(wording: str, verdicts: Sequence[str]) -> list[str]:
    """Return the solution's verdicts that a wording quotes, or has most of the telling words of."""
    words = set(wording.split())
    alike = [one for one in verdicts if is_negative(one.split()) == is_negative(words)]
    if quoted := quoted_in(wording, verdicts, alike):
        return quoted
    uses = Counter(word for one in alike for word in set(one.split()))
    said = []
    for one in alike:
        own = {word for word in one.split() if uses[word] == 1 and not NEGATION.fullmatch(word)}
        telling = {word for word in own if len(word) > 2} or own  # "is" and "a" tell little.
        if telling and len(telling & words) > LEAST_AGREEMENT * len(telling):
            said.append(one)
    return said


def plain_labels(wanted: list[list[Answer]]) -> Iterator[str]:
    """Return the wording of the solution's lines that have values and no verdict."""
    for answers in wanted:
        deciding = {one.line for one in answers if one.label.startswith(VERDICT)}
        yield from (one.label.partition("/")[0] for one in answers if one.line not in deciding)


def is_yes_and_no(wordings: Iterable[str]) -> bool:
    return sorted(is_negative(one.split()) for one in wordings) == [False, True]


def guessed(
    pairs: list[tuple[float, str, str]], theirs: Mapping[str, Counter[object]]
) -> dict[str, str]:
    """Take the best agreement first. Two wordings of one case cannot stand for one verdict."""
    guesses: dict[str, str] = {}
    for share, wording, verdict in sorted(pairs, reverse=True):
        rivals = [other for other in guesses if guesses[other] == verdict]
        beside = any(theirs[other] & theirs[wording] for other in rivals)
        if share >= LEAST_AGREEMENT and wording not in guesses and not beside:
            guesses[wording] = verdict
    return guesses


def meanings(
    cases: list[list[Line]], wanted: list[list[Answer]], solution: Wording
) -> tuple[dict[str, list[Answer]], set[str]]:
    """Return the verdicts that each of a student's wordings stands for, and which are guesses.

    A wording that has none of the solution's words is taken for the verdict that comes in most
    nearly the same cases.
    """
    # The cases in which each of the solution's verdicts comes, and each of the student's wordings.
    ours: dict[str, Counter[object]] = defaultdict(Counter)
    theirs: dict[str, Counter[object]] = defaultdict(Counter)
    verdicts, chosen, choices = {}, set(), {}
    for case, (lines, answers) in enumerate(zip(cases, wanted)):
        for answer in (answer for answer in answers if answer.label.startswith(VERDICT)):
            verdicts[" ".join(answer.values)] = answer
            ours[" ".join(answer.values)][case] += 1
        for line in (line for line in lines if line.wording):
            theirs[line.wording][case] += 1
            if choice_of(line):
                chosen.add(line.wording)
            choices[line.wording] = " ".join(p.words for p, _, _ in line.phrases if p.choice)

    # Only a wording that the program chooses, or prints in just some cases, can be a verdict.
    chosen.update(wording for wording, counts in theirs.items() if len(counts) < len(cases))
    chosen -= set(plain_labels(wanted))
    candidates = [wording for wording in theirs if wording in chosen]
    meant = {w: said_in(choices[w], [*verdicts]) or said_in(w, [*verdicts]) for w in candidates}

    unsaid = [one for one in verdicts if not any(one in said for said in meant.values())]
    # The solution's word for something else, such as the wrong month, is no word of their own.
    own = [w for w in candidates if not meant[w] and not solution.has_choice(w)]
    pairs = [(agreement(theirs[w], ours[v]), w, v) for w in own for v in unsaid]
    if is_yes_and_no(verdicts) and is_yes_and_no(candidates):  # Then "not" says which is which.
        pairs = [(1, w, v) for _, w, v in pairs if is_negative(w.split()) == is_negative(v.split())]
    guesses = guessed(pairs, theirs)
    meant |= {wording: [verdict] for wording, verdict in guesses.items()}
    answers_of = {wording: [verdicts[one] for one in said] for wording, said in meant.items()}
    return answers_of, set(guesses)


def given_answers(
    outputs: Sequence[Output], wanted: list[list[Answer]], wording: Wording, solution: Wording
) -> tuple[list[list[Answer]], bool]:
    """Return what may be an answer in each of a student's outputs, and whether any is a guess."""
    expected = [answer for own in wanted for answer in own]
    cases = read(outputs, wording)
    meant, guesses = meanings(cases, wanted, solution)
    verdicts = {" ".join(a.values): a for a in expected if a.label.startswith(VERDICT)}
    values = {tuple(a.values) for a in expected if not a.label.startswith(VERDICT)}
    with_echoes = any(answer.echoed is None for answer in expected)

    def answers_on(line: Line) -> Iterator[Answer]:
        for run in runs_in(line, with_echoes):  # They may work out what the solution looks up.
            verdict = verdicts.get(" ".join(map(folded, run.values)))
            yield run._replace(label=verdict.label, values=verdict.values) if verdict else run
        for verdict in meant.get(line.wording, []):
            yield verdict._replace(line=line.number, start=0, end=len(line.text))
        for phrase, first, last in line.phrases:  # Or the other way round.
            text = TOKEN.findall(line.text[first.start() : last.end()])
            if tuple(words := [word for word in text if word[-1].isalnum()]) in values:
                yield Answer(line.number, first.start(), last.end(), f"/{phrase.choice}", words)

    given = [
        [answer for line in lines for answer in sorted(answers_on(line), key=START)]
        for lines in cases
    ]
    rules = decoration(given) - {"".join(answer.values) for answer in expected}
    return [[a for a in own if "".join(a.values) not in rules] for own in given], bool(guesses)
