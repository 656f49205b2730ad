import math


def parse_word(words, index):
    position = 0
    for n in range(index):
        while words[position] != " ":
            position += 1
        position += 1
    letters = ""
    while position < len(words) and words[position] != " ":
        letters += words[position]
        position += 1
    return letters


def reverse_string(string):
    length = len(string)
    other = ""
    for n in range(length):
        other += string[length - 1 - n]
    return other


def transpose_string(string, row_len):
    col_len = len(string) // row_len
    other = ""
    n = 0
    while len(other) < len(string):
        other += string[n // col_len + (n % col_len) * row_len]
        n += 1
    return other


def with_bars(text, size):
    barred = ""
    for n in range(len(text)):
        barred += text[n]
        if n % size == size - 1:
            barred += "|"
    return barred


def horizontal(puzzle, word, size):
    barred = with_bars(puzzle, size)
    place = barred.find(word)
    if place >= 0:
        return "(FORWARD) row: " + str(place // (size + 1)) + " column: " + str(place % (size + 1))
    place = barred.find(reverse_string(word))
    if place >= 0:
        place += len(word) - 1
        return "(BACKWARD) row: " + str(place // (size + 1)) + " column: " + str(place % (size + 1))
    return ""


def vertical(puzzle, word, size):
    barred = with_bars(transpose_string(puzzle, size), size)
    place = barred.find(reverse_string(word))
    if place >= 0:
        place += len(word) - 1
        return "(UP) row: " + str(place % (size + 1)) + " column: " + str(place // (size + 1))
    place = barred.find(word)
    if place >= 0:
        return "(DOWN) row: " + str(place % (size + 1)) + " column: " + str(place // (size + 1))
    return ""


def find_word(puzzle, word):
    size = int(math.sqrt(len(puzzle)))
    answer = horizontal(puzzle, word, size)
    if answer == "":
        answer = vertical(puzzle, word, size)
    if answer == "":
        answer = "word not found"
    return word + ": " + answer


def main():
    puzzle = input().strip()
    words = input().strip()
    print(with_bars(puzzle, 10).replace("|", "\n"))
    for index in range(words.count(" ") + 1):
        print(find_word(puzzle, parse_word(words, index)))


if __name__ == "__main__":
    main()
