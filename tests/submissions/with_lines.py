import math


def main():
    letters = input()
    letters = letters.strip()
    wanted = input().strip()
    show(letters)
    number = 0
    word = parse_word(wanted, number)
    while word != "":
        print(find_word(letters, word))
        number += 1
        word = parse_word(wanted, number)


def show(letters):
    n = math.isqrt(len(letters))
    for r in range(n):
        print(line_of(letters, r, n))
    print("")


def line_of(grid, r, n):
    text = ""
    i = r * n
    while i < (r + 1) * n:
        text += grid[i]
        i += 1
    return text


def parse_word(words, index):
    begin = 0
    while index > 0:
        begin = words.find(" ", begin)
        if begin == -1:
            return ""
        begin += 1
        index -= 1
    end = words.find(" ", begin)
    if end == -1:
        end = len(words)
    word = ""
    for i in range(begin, end):
        word += words[i]
    return word


def reverse_string(string):
    if string == "":
        return ""
    answer = ""
    for i in range(1, len(string) + 1):
        answer += string[-i]
    return answer


def transpose_string(string, row_len):
    answer = ""
    start = 0
    while start < row_len:
        i = start
        while i < len(string):
            answer += string[i]
            i += row_len
        start += 1
    return answer


def find_word(puzzle, word):
    n = math.isqrt(len(puzzle))
    columns = transpose_string(puzzle, n)
    backwards = reverse_string(word)
    result = "word not found"
    for k in range(n):
        across = line_of(puzzle, k, n)
        down = line_of(columns, k, n)
        if word in across:
            result = f"(FORWARD) row: {k} column: {across.find(word)}"
        elif backwards in across:
            col = across.find(backwards) + len(word) - 1
            result = f"(BACKWARD) row: {k} column: {col}"
        elif backwards in down:
            row = down.find(backwards) + len(word) - 1
            result = f"(UP) row: {row} column: {k}"
        elif word in down:
            result = f"(DOWN) row: {down.find(word)} column: {k}"
    return f"{word}: {result}"


if __name__ == "__main__":
    main()
