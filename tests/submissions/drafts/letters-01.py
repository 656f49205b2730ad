def main():
    puzzle = input()
    words = input()
    print(puzzle)
    print(words)


if __name__ == "__main__":
    main()
