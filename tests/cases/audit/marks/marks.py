def mean(marks):
    """Return the mean of the marks, or 0 if there are none."""
    if len(marks) == 0:
        return 0
    total = 0
    for mark in marks:
        total = total + mark
    return total / len(marks)


def best_place(marks):
    """Return the index of the first of the highest marks."""
    best = 0
    for i in range(1, len(marks)):
        if marks[i] > marks[best]:
            best = i
    return best


def letter(mark):
    """Return A from 80, B from 60, and otherwise F."""
    if mark >= 80:
        return "A"
    elif mark >= 60:
        return "B"
    return "F"


def main():
    count = int(input("How many? "))
    marks = []
    while len(marks) < count:
        marks.append(int(input("Mark: ")))
    average = mean(marks)
    print("Mean:", round(average, 1))
    print("Best: number", best_place(marks) + 1)
    print("Grade:", letter(average))


if __name__ == "__main__":
    main()
