def main():
    puzzle = input().strip()
    words = input().strip()
    print(show(puzzle))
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
    return words.split()[index]


def find_word(puzzle, word):
    return ""


if __name__ == "__main__":
    main()
