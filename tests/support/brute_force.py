"""The three puzzles solved in the most obvious way, sharing no code with the kit."""

from collections import Counter

MOVES = [
    ("FORWARD", 0, 1), ("BACKWARD", 0, -1), ("UP", -1, 0), ("DOWN", 1, 0),
    ("UP-LEFT", -1, -1), ("UP-RIGHT", -1, 1), ("DOWN-LEFT", 1, -1), ("DOWN-RIGHT", 1, 1),
]  # fmt: skip


def letters_by_cell(rows):
    return {(r, c): letter for r, row in enumerate(rows) for c, letter in enumerate(row)}


def occurrences(rows, word, moves=MOVES):
    board, found = letters_by_cell(rows), []
    for name, dr, dc in moves:
        for r, c in (cell for cell in board if word.startswith(board[cell])):
            path = [(r + k * dr, c + k * dc) for k in range(len(word))]
            if [board.get(cell) for cell in path] == list(word):
                found.append((name, path))
    return found


def result_line(word, found):
    if not found:
        return f"{word}: word not found"
    name, path = found[0]
    return f"{word}: ({name}) row: {path[0][0]} column: {path[0][1]}"


def wordsearch(rows, words):
    return [*rows, "", *(result_line(w, occurrences(rows, w, MOVES[:4])) for w in words)]


def wordgrid(rows, words):
    places = {word: occurrences(rows, word) for word in words}
    used = {cell for found in places.values() for _, path in found for cell in path}
    left = [
        "".join("." if (r, c) in used else letter for c, letter in enumerate(row))
        for r, row in enumerate(rows)
    ]
    spare = sorted("".join(left).replace(".", ""))
    there = [word for word in places if places[word]]
    absent = [word for word in places if not places[word]]
    spellable = [word for word in absent if not Counter(word) - Counter(spare)]

    def longest(some):
        return sorted(some, key=lambda word: -len(word))[0] if some else "(none)"

    return [
        *(result_line(word, found) for word, found in places.items()),
        "",
        *left,
        "",
        f"Words found: {len(there)}",
        f"Total length: {len(''.join(there))}",
        f"Longest found: {longest(there)}",
        f"Words not found: {len(absent)}",
        f"Leftover letters: {''.join(spare) or '(none)'}",
        f"Leftover vowels: {len([letter for letter in spare if letter in 'aeiou'])}",
        f"Longest from leftovers: {longest(spellable)}",
    ]


def frames(rows, word):
    """Yield the cells of each frame that the word fills, the one it claims first."""
    board = letters_by_cell(rows)
    for top, left in board:
        for bottom in range(top + 1, len(rows)):
            right = left + len(word) // 2 - (bottom - top)
            if len(word) % 2 or not left < right < len(rows[0]):
                continue
            ring = [(top, c) for c in range(left, right)]
            ring += [(r, right) for r in range(top, bottom)]
            ring += [(bottom, c) for c in range(right, left, -1)]
            ring += [(r, left) for r in range(bottom, top, -1)]
            twice = "".join(board[cell] for cell in ring) * 2
            if word in twice or word[::-1] in twice:
                yield ring


def wordframe(rows, words, number=1):
    lines, thawed = [f"---Results of Puzzle #{number}---"], set()
    for word in words:
        ring = next(frames(rows, word), [])
        thawed.update(ring)
        lines += [] if ring else [f"{word} - not found"]
    for r, row in enumerate(rows):
        frozen = "".join(letter for c, letter in enumerate(row) if (r, c) not in thawed)
        lines.append(f"Frozen Letters in Row #{r + 1:>2}: {frozen}".strip())
    return lines
