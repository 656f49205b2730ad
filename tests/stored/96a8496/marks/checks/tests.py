from marks import letter, mean

assert letter(95) == "A"
assert letter(85) == "B"
assert letter(40) == "C"
assert mean([70, 90]) == 80
assert mean([55, 60, 95]) == 70
assert mean([64]) == 64
