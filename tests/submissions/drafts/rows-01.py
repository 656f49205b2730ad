def reverse_string(s):
    backwards = ""
    for c in s:
        backwards = c + backwards
    print(backwards)


reverse_string("hello")
