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
        if count == index:
            word += letter
    return word


def find_word(puzzle, word):
    pass


def reverse_string(string):
    pass


def transpose_string(string, row_len):
    pass


if __name__ == "__main__":
    main()
