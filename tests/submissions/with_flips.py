def reverse_string(string):
    flipped = ""
    for k in range(len(string) - 1, -1, -1):
        flipped = flipped + string[k]
    return flipped


def transpose_string(string, row_len):
    height = len(string) // row_len
    out = ""
    for c in range(row_len):
        for r in range(height):
            out = out + string[r * row_len + c]
    return out


def parse_word(words, index):
    seen = 0
    current = ""
    for ch in words:
        if ch == " ":
            if seen == index:
                return current
            seen += 1
            current = ""
        else:
            current += ch
    return current


def locate(text, target, width):
    spot = text.find(target)
    while spot >= 0:
        if spot // width == (spot + len(target) - 1) // width:
            return spot
        spot = text.find(target, spot + 1)
    return -1


def report(word, way, row, col):
    return word + ": (" + way + ") row: " + str(row) + " column: " + str(col)


def find_word(puzzle, word):
    width = round(len(puzzle) ** 0.5)
    last = len(puzzle) - 1
    turned = transpose_string(puzzle, width)
    spot = locate(puzzle, word, width)
    if spot >= 0:
        return report(word, "FORWARD", spot // width, spot % width)
    spot = locate(reverse_string(puzzle), word, width)
    if spot >= 0:
        spot = last - spot
        return report(word, "BACKWARD", spot // width, spot % width)
    spot = locate(reverse_string(turned), word, width)
    if spot >= 0:
        spot = last - spot
        return report(word, "UP", spot % width, spot // width)
    spot = locate(turned, word, width)
    if spot >= 0:
        return report(word, "DOWN", spot % width, spot // width)
    return word + ": word not found"


def main():
    puzzle = input().strip()
    words = input().strip()
    line = ""
    for ch in puzzle:
        line += ch
        if len(line) == 10:
            print(line)
            line = ""
    print()
    total = words.count(" ") + 1
    for n in range(total):
        print(find_word(puzzle, parse_word(words, n)))


if __name__ == "__main__":
    main()
