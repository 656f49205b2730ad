LETTER_VALUES = {"a": 1, "c": 3, "d": 2, "g": 2, "i": 1, "o": 1, "q": 10, "t": 1, "u": 1, "z": 10}
def load_words():
    return open("words.txt").read().split()
def word_score(word, n):
    print("debug")
    total = sum(LETTER_VALUES[c] for c in word) * len(word)
    return total + 50 if len(word) > n else total
def update_hand(hand, word):
    print("debug")
    return {c: n - word.count(c) for c, n in hand.items() if n > word.count(c)}
def is_valid(word, hand, words):
    return word in words and all(c in hand for c in word)
