"""Give credit for the values that a program works out, whatever the words around them.

The cases show which parts of an output depend on the input. What is learnt is a `Template`.
"""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable, Sequence

from grader.grading.model.assignment import Assignment, Template
from grader.grading.model.check import Case
from grader.grading.sandbox.values import text_in
from grader.grading.score.lines import NUMBER, WORD, align, lines_of, meaning, peel_prompts
from grader.grading.text import shared_start

TOKEN = re.compile(rf"({NUMBER})|([^\W\d]+|[^\s:,.;!?])")
PRINTED, WRITTEN = "printed", "written"
ANY_NUMBER = "0"
Line = tuple[str, ...]


def is_number(token: str) -> bool:
    return bool(re.fullmatch(NUMBER, token))


def plain_number(text: str) -> str:
    """11.80 is 11.8, and 6.0 is 6."""
    digits = re.sub(r"[,$€£]", "", text)
    if re.fullmatch(r"-?\d+(\.0+)?", digits):
        return re.sub(r"^(-?)0+(?=\d)", r"\1", digits.partition(".")[0])
    return f"{float(digits):.12g}"


def tokens_of(line: str) -> Line:
    """A line with no word or number, such as a row of a picture, is one token."""
    if not re.search(r"\d", line) and all(len(set(word)) < 3 for word in WORD.findall(line)):
        return ("".join(meaning(line)),)
    found = TOKEN.findall(" ".join(line.casefold().split()))
    return tuple(plain_number(number) if number else other for number, other in found)


def lines_in(text: str) -> list[Line]:
    return [tokens_of(line) for line in lines_of(text.replace("\r\n", "\n")) if line.strip()]


def flat(lines: Iterable[Line]) -> list[str]:
    return [token for line in lines for token in line]


def alike_in_all(counts: Sequence[Counter[str]]) -> set[str]:
    return {key for key in counts[0] if all(own[key] == counts[0][key] for own in counts)}


def places_of(line: Line, index: int) -> set[str]:
    """Return a number with the word before it, and with the one after."""
    sides = [line[max(0, index - 1) : index + 1], line[index : index + 2]]
    return {" ".join(side) for side in sides if not all(map(is_number, side))}


def numbers_in_place(lines: list[Line]) -> Counter[str]:
    numbers = [(line, at) for line in lines for at, token in enumerate(line) if is_number(token)]
    return Counter(place for line, at in numbers for place in places_of(line, at))


def labels_in(outputs: list[list[Line]]) -> set[str]:
    """Return the words that come as often in every output, or on every line that comes and goes."""
    shapes = [
        Counter(" ".join(ANY_NUMBER if is_number(t) else t for t in line) for line in own)
        for own in outputs
    ]
    varying = {shape for own in shapes for shape in own} - alike_in_all(shapes)
    words = [set(shape.split(" ")) for shape in varying]
    together = len({tuple(own[shape] for own in shapes) for shape in varying}) == 1
    labels = alike_in_all([Counter(flat(own)) for own in outputs])
    if together and all(ANY_NUMBER in own for own in words):
        labels = labels.union(*words)
    elif words[1:]:
        labels |= set.intersection(*words)
    return {label for label in labels if not is_number(label)}


def values_in(lines: list[Line], template: Template) -> list[str]:
    """Return what depends on the input, echoes of it included."""
    fixed, labels = set(template.lines), set(template.labels)
    return [
        token
        for line in lines
        for index, token in enumerate(line if " ".join(line) not in fixed else ())
        if token not in labels and not (is_number(token) and labels & places_of(line, index))
    ]


def input_of(case: Case) -> list[str]:
    return flat(lines_in("\n".join([*case.argv, case.input])))


def learnt(outputs: list[list[Line]], inputs: list[list[str]]) -> Template:
    fixed = alike_in_all([Counter(map(" ".join, own)) for own in outputs])
    rest = [[line for line in own if " ".join(line) not in fixed] for own in outputs]
    numbers = list(map(numbers_in_place, rest))
    template = Template(sorted(fixed), sorted(labels_in(rest) | alike_in_all(numbers)))
    values = [values_in(own, template) for own in outputs]
    echoes = min(shared_start(own, given) for own, given in zip(values, inputs))
    if not any(own[echoes:] for own in values):  # Then to repeat the input is all that is asked.
        echoes = 0
    words = {value for own in values for value in own[echoes:] if not is_number(value)}
    picks = all(set(own) <= set(given) for own, given in zip(values, inputs))
    return template._replace(varies=any(values), echoes=echoes, words=sorted(words), picks=picks)


def with_templates(assignment: Assignment) -> Assignment:
    cases, prompts = assignment.cases, assignment.output.prompts
    if assignment.puzzle or len(cases) < 2:
        return assignment
    printed = [peel_prompts(case.expected, "", prompts, [], True)[0] for case in cases]
    written = ["\n".join(text_in(file) or "" for file in case.written.values()) for case in cases]
    inputs = list(map(input_of, cases))
    texts = {PRINTED: printed, WRITTEN: written}
    return assignment._replace(
        templates={key: learnt(list(map(lines_in, own)), inputs) for key, own in texts.items()}
    )


def credit_for(
    template: Template, case: Case, expected: str, actual: str
) -> tuple[float, bool | None]:
    """Return the credit, and whether any value is right. That is None if the case has none."""
    fixed = set(template.lines)
    given = input_of(case)
    lines = lines_in(expected)
    wanted = values_in(lines, template)[template.echoes :]
    # Where the answer is one of the inputs, to print them all is to guess.
    counted = {*template.words, *(given if template.picks else ())}
    free = Counter(flat(lines)) - Counter(wanted) + Counter(() if template.picks else given)
    tokens = flat(line for line in lines_in(actual) if " ".join(line) not in fixed)
    got = [token for token in tokens if token in counted or is_number(token)]
    right = {place for _, place in align(wanted, got)}
    guesses = Counter(token for place, token in enumerate(got) if place not in right) - free
    most = max(len(wanted), len(right) + sum(guesses.values()))
    if not wanted:
        return float(bool(actual.strip()) and not most), None
    return len(right) / most, bool(right)
