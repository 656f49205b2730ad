def main():
    grid = input().strip()
    line = input().strip()
    print(format_grid(grid))
    count = count_words(line)
    i = 0
    while i < count:
        print(find_word(grid, parse_word(line, i)))
        i = i + 1


def count_words(line):
    count = 1
    for letter in line:
        if letter == " ":
            count = count + 1
    return count


def format_grid(grid):
    width = int(len(grid) ** 0.5)
    text = ""
    for row in range(width):
        for col in range(width):
            text = text + grid[row * width + col]
        text = text + "\n"
    return text


def parse_word(words, index):
    word = ""
    spaces = 0
    for letter in words:
        if letter == " ":
            spaces = spaces + 1
        elif spaces == index:
            word = word + letter
    return word


def reverse_string(string):
    if len(string) <= 1:
        return string
    result = ""
    for letter in string:
        result = letter + result
    return result


def transpose_string(string, row_len):
    rows = len(string) // row_len
    result = ""
    for i in range(len(string)):
        result = result + string[(i % rows) * row_len + i // rows]
    return result


def spells(grid, word, row, col, down, right):
    width = int(len(grid) ** 0.5)
    for letter in word:
        if row < 0 or row >= width:
            return False
        if col < 0 or col >= width:
            return False
        if grid[row * width + col] != letter:
            return False
        row = row + down
        col = col + right
    return True


def find_word(puzzle, word):
    width = int(len(puzzle) ** 0.5)
    start = puzzle.find(word[0])
    while start != -1:
        row = start // width
        col = start % width
        name = ""
        if spells(puzzle, word, row, col, 0, 1):
            name = "FORWARD"
        elif spells(puzzle, word, row, col, 0, -1):
            name = "BACKWARD"
        elif spells(puzzle, word, row, col, -1, 0):
            name = "UP"
        elif spells(puzzle, word, row, col, 1, 0):
            name = "DOWN"
        if name != "":
            return f"{word}: ({name}) row: {row} column: {col}"
        start = puzzle.find(word[0], start + 1)
    return f"{word}: word not found"


if __name__ == "__main__":
    main()
