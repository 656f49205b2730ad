import random

VOWELS = "aeiou"
HAND_SIZE = 7
LETTER_VALUES = {"a": 1, "c": 3, "d": 2, "g": 2, "i": 1, "o": 1, "q": 10, "t": 1, "u": 1, "z": 10}
WORDLIST_FILENAME = "words.txt"


def load_words():
    """Return the list of valid words."""
    print("Loading word list...")
    with open(WORDLIST_FILENAME) as file:
        return [line.strip() for line in file]


def word_score(word, n):
    """Return the sum of the letters times the length, and 50 more if it has n letters."""
    total = sum(LETTER_VALUES[c] for c in word) * len(word)
    return total + 50 if len(word) == n else total


def update_hand(hand, word):
    """Return a new hand without the letters of word."""
    left = dict(hand)
    for c in word:
        left[c] -= 1
    return left


def is_valid(word, hand, words):
    """Return whether word is in words and can be made from hand."""
    return word in words and all(word.count(c) <= hand.get(c, 0) for c in word)


if __name__ == "__main__":
    words = load_words()
    print(len(words), "words")
