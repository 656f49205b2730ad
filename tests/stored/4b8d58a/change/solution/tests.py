from coins import count_coins, to_cents

assert to_cents("1.25") == 125
assert to_cents("0.29") == 29
assert to_cents("3") == 3 * 100
assert to_cents("0") == 0
assert count_coins(41) == {"quarters": 1, "dimes": 1, "nickels": 1, "pennies": 1}
assert count_coins(0) == {}
assert count_coins(25) == {"quarters": 1}
assert count_coins(99) == {"quarters": 3, "dimes": 2, "pennies": 4}
assert count_coins(7) == {"nickels": 1, "pennies": 2}
assert count_coins(10) == {"dimes": 1}
