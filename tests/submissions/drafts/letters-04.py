def main():
    puzzle = input().strip()
    words = input().strip()
    show(puzzle)
    for i in range(words.count(" ") + 1):
        word = parse_word(words, i)
        print(find_word(puzzle, word))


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
        if puzzle[r * size + c] != word[k]:
            return False
    return True


if __name__ == "__main__":
    main()
