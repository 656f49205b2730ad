from ps3 import *

def test_word_score():
    failure = False
    cases = {("", 7): 0, ("cat", 7): 15, ("zoo", 3): 86}
    for word, n in cases:
        score = word_score(word, n)
        if score != cases[word, n]:
            print("FAILURE: test_word_score()")
            print("\tExpected", cases[word, n], "but got", score, "for", word)
            failure = True
    if not failure:
        print("SUCCESS: test_word_score()")

def test_update_hand():
    hand = {"c": 1, "a": 2, "t": 1}
    copy = hand.copy()
    left = update_hand(copy, "cat")
    if left != {"c": 0, "a": 1, "t": 0} and left != {"a": 1}:
        print("FAILURE: test_update_hand('cat')")
        return
    if copy != hand:
        print("FAILURE: update_hand changed the hand")
        return
    print("SUCCESS: test_update_hand()")

def test_is_valid(word_list):
    if not is_valid("cat", {"c": 1, "a": 1, "t": 1}, word_list):
        print("FAILURE: cat")
    if is_valid("zoo", {"z": 1, "o": 1}, word_list):
        print("FAILURE: zoo")

def banner(text):
    print("-" * 20, text)

word_list = load_words()
print("----------------------------")
print("Testing word_score...")
test_word_score()
banner("update_hand")
test_update_hand()
test_is_valid(word_list)
print("All done!")
