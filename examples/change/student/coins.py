def to_cents(amount):
    return int(float(amount) * 100 + 0.5)


def count_coins(cents):
    worth = {"quarters": 25, "dimes": 10, "nickels": 5, "pennies": 1}
    counts = {}
    for name in worth:
        while cents > worth[name]:
            counts[name] = counts.get(name, 0) + 1
            cents -= worth[name]
    return counts
