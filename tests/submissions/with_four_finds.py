def main():
    puzzle = input().strip()
    words = input().strip()
    display(puzzle)
    index = 0
    for char in words + " ":
        if char == " ":
            print(find_word(puzzle, parse_word(words, index)))
            index += 1


def display(puzzle):
    count = 0
    for char in puzzle:
        print(char, end="")
        count += 1
        if count == 10:
            print()
            count = 0
    print()


def parse_word(words, index):
    current = 0
    word = ""
    for char in words:
        if char != " ":
            word += char
        elif current == index:
            break
        else:
            current += 1
            word = ""
    return word


def reverse_string(string):
    if string == "":
        return string
    reverse = ""
    for i in range(len(string)):
        reverse = string[i] + reverse
    return reverse


def transpose_string(string, row_len):
    transposed = ""
    for column in range(row_len):
        row = 0
        while row * row_len < len(string):
            transposed += string[row * row_len + column]
            row += 1
    return transposed


def search(letters, word, row_len):
    found = letters.find(word)
    while found != -1 and found % row_len > row_len - len(word):
        found = letters.find(word, found + 1)
    return found


def position(row, column):
    return " row: " + str(row) + " column: " + str(column)


def find_word(puzzle, word):
    row_len = int(len(puzzle) ** 0.5)
    transposed = transpose_string(puzzle, row_len)
    reverse = reverse_string(word)
    forward = search(puzzle, word, row_len)
    backward = search(puzzle, reverse, row_len)
    up = search(transposed, reverse, row_len)
    down = search(transposed, word, row_len)
    if forward != -1:
        message = "(FORWARD)" + position(forward // row_len, forward % row_len)
    elif backward != -1:
        backward = backward + len(word) - 1
        message = "(BACKWARD)" + position(backward // row_len, backward % row_len)
    elif up != -1:
        up = up + len(word) - 1
        message = "(UP)" + position(up % row_len, up // row_len)
    elif down != -1:
        message = "(DOWN)" + position(down % row_len, down // row_len)
    else:
        message = "word not found"
    return word + ": " + message


if __name__ == "__main__":
    main()
