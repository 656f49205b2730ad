"""A lab on which to try the search for a faulty line."""

TEAMS = """\
def leader(teams):
    best = teams[0]
    for team in teams:
        if team[1] > best[1]:
            best = team
    return best[0]

def ranked(teams):
    return sorted(teams, key=lambda team: team[1])

def how_many(goals, scores):
    count = 0
    for score in scores:
        if score >= goals:
            count += 1
    return count

def trade(pair):
    first = pair[0]
    pair[0] = pair[1]
    pair[1] = first
    return pair

def share(part, whole):
    if whole == 0:
        return "no games"
    return str(100 * part // whole) + "%"
"""


TEAMS_TESTS = """\
assert leader([("Owls", 3), ("Bats", 9), ("Elks", 4)]) == "Bats"
assert leader([("Rams", 7), ("Cubs", 2)]) == "Rams"
assert ranked([("Owls", 3), ("Bats", 9), ("Elks", 4)]) == [("Owls", 3), ("Elks", 4), ("Bats", 9)]
assert ranked([("Cubs", 8), ("Rams", 2)]) == [("Rams", 2), ("Cubs", 8)]
assert how_many(3, [1, 3, 5, 2]) == 2
assert how_many(6, [7, 1, 1]) == 1
assert trade([1, 2]) == [2, 1]
assert trade([7, 4]) == [4, 7]
assert share(1, 4) == "25%"
assert share(0, 0) == "no games"
"""
