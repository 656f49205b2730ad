COINS = [("quarters", 25), ("dimes", 10), ("nickels", 5), ("pennies", 1)]


def to_cents(amount):
    """Return an amount of dollars, such as "1.25", as a whole number of cents."""
    return round(float(amount) * 100)


def count_coins(cents):
    """Return how many of each coin make up the cents, using the fewest. Leave out unused coins."""
    counts = {}
    for name, worth in COINS:
        if cents >= worth:
            counts[name] = cents // worth
            cents = cents % worth
    return counts
