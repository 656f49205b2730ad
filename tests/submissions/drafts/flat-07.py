def main():
    puzzle = input().strip()
    words = input().strip()
    for i in range(100):
        print(puzzle[i], end="")
        if i % 10 == 9:
            print()
    print()
    for n in range(words.count(" ") + 1):
        print(find_word(puzzle, parse_word(words, n)))


def parse_word(words, index):
    count = 0
    word = ""
    for letter in words:
        if letter == " ":
            count += 1
        elif count == index:
            word += letter
    return word


def find_word(puzzle, word):
    size = int(len(puzzle) ** 0.5)
    flipped = transpose_string(puzzle, size)
    back = reverse_string(word)
    spot = puzzle.find(word)
    if spot != -1:
        return f"{word}: (FORWARD) row: {spot // size} column: {spot % size}"
    spot = puzzle.find(back)
    if spot != -1:
        return f"{word}: (BACKWARD) row: {spot // size} column: {spot % size}"
    spot = flipped.find(word)
    if spot != -1:
        return f"{word}: (DOWN) row: {spot // size} column: {spot % size}"
    spot = flipped.find(back)
    if spot != -1:
        return f"{word}: (UP) row: {spot % size} column: {spot // size}"
    return f"{word}: word not found"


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
