def main():
    puzzle = input("Enter puzzle: ")
    words = input().strip()
    for i in range(100):
        print(puzzle[i], end="")
        if i % 10 == 9:
            print()


def parse_word(words, index):
    pass


def find_word(puzzle, word):
    pass


def reverse_string(string):
    pass


def transpose_string(string, row_len):
    pass


if __name__ == "__main__":
    main()
