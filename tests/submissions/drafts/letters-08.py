def main():
    puzzle = input().strip()
    words = input().strip()
    show(puzzle)
    for i in range(words.count(" ") + 1):
        word = parse_word(words, i)
        print(find_word(word, puzzle))


def show(puzzle):
    line = ""
    for letter in puzzle:
        line += letter
        if len(line) == 10:
            print(line)
            line = ""
    print()


def parse_word(words, index):
    word = ""
    for letter in words + " ":
        if letter != " ":
            word += letter
        elif index == 0:
            return word
        else:
            index -= 1
            word = ""
    return ""


def find_word(puzzle, word):
    answer = search(puzzle, word, 0, 1, "FORWARD")
    if answer == "":
        answer = search(puzzle, word, 0, -1, "BACKWARD")
    if answer == "":
        answer = search(puzzle, word, 1, 0, "DOWN")
    if answer == "":
        answer = search(puzzle, word, -1, 0, "UP")
    if answer == "":
        answer = word + ": word not found"
    return answer


def search(puzzle, word, down, across, name):
    size = int(len(puzzle) ** 0.5)
    for row in range(size):
        for col in range(size):
            if matches(puzzle, word, row, col, down, across):
                return "{}: ({}) row: {} column: {}".format(word, name, row, col)
    return ""


def matches(puzzle, word, row, col, down, across):
    size = int(len(puzzle) ** 0.5)
    for k in range(len(word)):
        r = row + k * down
        c = col + k * across
        if r < 0 or r >= size or c < 0 or c >= size:
            return False
        if puzzle[r * size + c] != word[k]:
            return False
    return True


def reverse_string(string):
    result = ""
    for i in range(len(string) - 1, -1, -1):
        result += string[i]
    return result


def transpose_string(string, row_len):
    result = ""
    for col in range(row_len):
        for row in range(len(string) // row_len):
            result += string[row * row_len + col]
    return result


if __name__ == "__main__":
    main()
