def side_of(puzzle):
    side = 0
    while side * side < len(puzzle):
        side += 1
    return side


def reverse_string(string):
    rev = ""
    pos = len(string)
    while pos > 0:
        pos -= 1
        rev += string[pos]
    return rev


def transpose_string(string, row_len):
    new = ""
    for offset in range(row_len):
        for pos in range(len(string)):
            if pos % row_len == offset:
                new += string[pos]
    return new


def parse_word(words, index):
    rest = words + " "
    left = 0
    right = rest.find(" ")
    for skip in range(index):
        left = right + 1
        right = rest.find(" ", left)
    piece = ""
    for pos in range(left, right):
        piece += rest[pos]
    return piece


def in_rows(grid, word):
    side = side_of(grid)
    for first in range(0, len(grid), side):
        hit = grid.find(word, first, first + side)
        if hit != -1:
            return hit
    return -1


def find_word(puzzle, word):
    side = side_of(puzzle)
    extra = len(word) - 1
    direction = "FORWARD"
    hit = in_rows(puzzle, word)
    if hit == -1:
        direction = "BACKWARD"
        hit = in_rows(puzzle, reverse_string(word))
    if hit != -1:
        row = hit // side
        column = hit % side
        if direction == "BACKWARD":
            column += extra
    else:
        flipped = transpose_string(puzzle, side)
        direction = "DOWN"
        hit = in_rows(flipped, word)
        if hit == -1:
            direction = "UP"
            hit = in_rows(flipped, reverse_string(word))
        if hit == -1:
            return word + ": word not found"
        row = hit % side
        column = hit // side
        if direction == "UP":
            row += extra
    return "{}: ({}) row: {} column: {}".format(word, direction, row, column)


def main():
    puzzle = input().strip()
    words = input().strip()
    side = side_of(puzzle)
    for pos in range(len(puzzle)):
        print(puzzle[pos], end="")
        if (pos + 1) % side == 0:
            print()
    print()
    for number in range(words.count(" ") + 1):
        word = parse_word(words, number)
        print(find_word(puzzle, word))


if __name__ == "__main__":
    main()
