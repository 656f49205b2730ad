# A made-up submission, written to show the grader at work.


def parse_word(words, index):
    count = 0
    word = ""
    for letter in words:
        if letter == " ":
            count += 1
        elif count == index:
            word += letter
    return word


def reverse_string(string):
    backwards = ""
    for i in range(len(string) - 1, -1, -1):
        backwards += string[i]
    return backwards


def transpose_string(string, row_len):
    result = ""
    rows = len(string) // row_len
    for c in range(row_len):
        for r in range(rows):
            result += string[r * row_len + c]
    return result


def find_word(puzzle, word):
    size = int(len(puzzle) ** 0.5)
    columns = transpose_string(puzzle, size)
    for way in range(4):
        text = puzzle
        if way >= 2:
            text = columns
        if way % 2 == 1:
            text = reverse_string(text)
        at = text.find(word)
        while at != -1 and at % size + len(word) > size:
            at = text.find(word, at + 1)
        if at != -1:
            if way % 2 == 1:
                at = len(text) - 1 - at
            row = at // size
            col = at % size
            name = "FORWARD"
            if way == 1:
                name = "BACKWARD"
            if way >= 2:
                row = at % size
                col = at // size
                name = "DOWN"
            if way == 3:
                name = "UP"
            return word + ": (" + name + ") row: " + str(row) + " column: " + str(col)
    return word + ": word not found"


def main():
    puzzle = input("Enter the puzzle: ").strip()
    words = input().strip()
    for i in range(len(puzzle)):
        print(puzzle[i], end="")
        if i % 10 == 9:
            print()
    print()
    for i in range(words.count(" ")):
        print(find_word(puzzle, parse_word(words, i)))


if __name__ == "__main__":
    main()
