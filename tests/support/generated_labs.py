"""Seeded labs that are graded by what they print, and programs for them. Nothing of grader/."""

import random
from typing import NamedTuple

LABELS = [
    *["Total:", "result =", "The answer is", "Here you go ->", "OUTPUT", "Step 2 gives", "=>"],
    *["Your score (out of 100):", "I make it", "That comes to", "Value #1:", "So we have", ""],
    *["It is not", "Sum of all =", "** Found **", "A figure of", "Next, we get"],
]
ENDINGS = ["", "", "", "units", "in all.", "(roughly)", "!"]
PROMPTS = ["", "> ", "Number: ", "Type one (1-99): ", "Next value?\n", "What is it? "]
WORDS = ["cat", "window", "the", "is", "river", "blue", "seven", "answer", "go", "elephant"]
# What is printed, and the same with a value that is wrong on every input.
VALUES = [
    ("a * b + 1000", "a * b + 1001"),
    ("-a - b", "a + b"),
    ('f"{a / 7 + b:.2f}"', 'f"{a / 7 + b + 0.01:.2f}"'),
    ("text[::-1].upper()", "text[::-1].lower()"),
    ("text.title()", "text"),
    ("[a + 200, b + 300]", "[a + 200, b + 301]"),
    ("*range(a + 400, a + 404)", "*range(a + 400, a + 403)"),
    ("a > b", "a < b"),
    ('["red", "green"][b > 50], a * 7 + 500', '["red", "green"][b > 50], a * 7 + 501'),
    ('"even" if a % 2 == 0 else "odd"', '"odd" if a % 2 == 0 else "even"'),
    ('"is large" if b > 50 else "is not large"', '"is not large" if b > 50 else "is large"'),
]


class Lab(NamedTuple):
    values: list  # Of VALUES.
    inputs: list
    seed: int

    def program(self, style=0, wrong=None, print_values=True):
        """Style 0 is the solution's. Another has other prompts and labels."""
        chance = random.Random(f"{self.seed} {style}")
        first, second, third = (chance.choice(PROMPTS) for _ in range(3))
        lines = [f"a = int(input({first!r}))", f"b = int(input({second!r}))"]
        lines.append(f"text = input({third!r})")
        if chance.random() < 0.3:
            lines.append('print("=== Welcome to lab 3 ===")')
        if chance.random() < 0.3:
            lines.append('print("You typed", a, "and", b)')
        # To put one of the solution's labels on another value is a mistake, so none is used twice.
        labels = random.Random(self.seed).sample(LABELS, len(LABELS))[4 * style :]
        for place, label in enumerate(labels[: len(self.values)]):
            value = self.values[place][place == wrong] if print_values else ""
            parts = [label and repr(label), value, (end := chance.choice(ENDINGS)) and repr(end)]
            lines.append(f"print({', '.join(filter(None, parts))})")
        return "\n".join(lines) + "\n"

    @property
    def materials(self):
        return {"lab.py": self.program()} | {f"c{n}.in": one for n, one in enumerate(self.inputs)}


def lab_for(seed):
    chance = random.Random(seed)
    lows, highs = chance.sample(range(1, 50), 6), chance.sample(range(51, 99), 6)
    pairs = [(low, high)[:: 1 if n % 3 else -1] for n, (low, high) in enumerate(zip(lows, highs))]
    pairs[:2] = [(a + (a + n) % 2, b) for n, (a, b) in enumerate(pairs[:2])]  # Even, then odd.
    inputs = [f"{a}\n{b}\n{' '.join(chance.sample(WORDS, 3))}\n" for a, b in pairs]
    return Lab(chance.sample(VALUES, chance.randint(1, 4)), inputs, seed)
