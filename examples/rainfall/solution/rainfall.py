import csv
import sys


def totals(path):
    """Return each town's total rain, from a CSV file with the columns town and mm.

    >>> totals("march.csv")
    {'Hill': 15.5, 'Bay': 4.0}
    >>> totals("april.csv")
    {'Bay': 0.0, 'Ford': 31.0}
    """
    rain = {}
    with open(path, newline="") as file:
        for row in csv.DictReader(file):
            rain[row["town"]] = rain.get(row["town"], 0) + float(row["mm"])
    return rain


def main():
    try:
        rain = totals(sys.argv[1])
    except FileNotFoundError:
        print("No such file:", sys.argv[1])
        sys.exit(1)
    with open("report.txt", "w") as report:
        for town in sorted(rain):
            report.write(f"{town}: {rain[town]:.1f} mm\n")
    print("Saved", len(rain), "towns")


if __name__ == "__main__":
    main()
