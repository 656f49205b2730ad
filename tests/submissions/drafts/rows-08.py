def reverse_string(s):
    backwards = ""
    for c in s:
        backwards = c + backwards
    return backwards


def transpose_string(s, row_len):
    new = ""
    start = 0
    while start < row_len:
        i = start
        while i < len(s):
            new = new + s[i]
            i = i + row_len
        start = start + 1
    return new


def parse_word(line, n):
    start = 0
    for i in range(n):
        start = line.find(" ", start) + 1
    word = ""
    while start < len(line) and line[start] != " ":
        word = word + line[start]
        start = start + 1
    return word


def get_row(grid, r, size):
    row = ""
    for c in range(size):
        row = row + grid[r * size + c]
    return row


def find_word(grid, word):
    size = int(len(grid) ** 0.5)
    turned = transpose_string(grid, size)
    for r in range(size):
        row = get_row(grid, r, size)
        if word in row:
            print(word + ": (FORWARD) row: " + str(r) + " column: " + str(row.find(word)))
        if word in reverse_string(row):
            c = size - 1 - reverse_string(row).find(word)
            print(word + ": (BACKWARD) row: " + str(r) + " column: " + str(c))
    for c in range(size):
        column = get_row(turned, c, size)
        if word in column:
            print(word + ": (DOWN) row: " + str(column.find(word)) + " column: " + str(c))
        if word in reverse_string(column):
            r = size - 1 - reverse_string(column).find(word)
            print(word + ": (UP) row: " + str(r) + " column: " + str(c))
    return word + ": word not found"


def main():
    grid = input().strip()
    line = input().strip()
    for r in range(10):
        print(get_row(grid, r, 10))
    print()
    n = 0
    while n <= line.count(" "):
        print(find_word(grid, parse_word(line, n)))
        n = n + 1


main()
