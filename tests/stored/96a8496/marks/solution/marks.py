def letter(mark):
    """Return A from 90, B from 80, and otherwise C."""
    if mark >= 90:
        return "A"
    if mark >= 80:
        return "B"
    return "C"


def mean(marks):
    """Return the mean of some marks."""
    return sum(marks) / len(marks)


if __name__ == "__main__":
    print("Your letter is", letter(int(input("Mark: "))))
