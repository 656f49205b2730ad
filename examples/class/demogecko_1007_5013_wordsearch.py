# A made-up submission, written to show the grader at work.
import math


def main():
    grid = input().strip()
    line = input().strip()
    for r in range(10):
        text = ""
        for c in range(10):
            text = text + grid[r * 10 + c]
        print(text)
    print("")
    n = 0
    while n <= line.count(" "):
        target = parse_word(line, n)
        print(find_word(grid, target))
        n = n + 1


def parse_word(s, n):
    i = 0
    while n > 0:
        if s[i] == " ":
            n -= 1
        i += 1
    out = ""
    while i < len(s) and s[i] != " ":
        out = out + s[i]
        i += 1
    return out


def reverse_string(s):
    if s == "":
        return ""
    out = ""
    k = len(s)
    while k > 0:
        k -= 1
        out += s[k]
    return out


def transpose_string(s, width):
    out = ""
    for first in range(width):
        k = first
        while k < len(s):
            out += s[k]
            k += width
    return out


def find_word(grid, target):
    side = math.isqrt(len(grid))
    for label in {"FORWARD": 0, "BACKWARD": 1, "UP": 2, "DOWN": 3}:
        dr = (label == "DOWN") - (label == "UP")
        dc = (label == "FORWARD") - (label == "BACKWARD")
        for start in range(len(grid)):
            r = start // side
            c = start % side
            k = 0
            while k < len(target) and 0 <= r < side and 0 <= c < side and grid[r * side + c] == target[k]:
                r += dr
                c += dc
                k += 1
            if k == len(target):
                y = start // side
                x = start % side
                return f"{target}: ({label}) row: {y} column: {x}"
    return f"{target}: word not found"


if __name__ == '__main__':
    main()
