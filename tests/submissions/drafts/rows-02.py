def reverse_string(s):
    backwards = ""
    for c in s:
        backwards = c + backwards
    return backwards


def transpose_string(s, row_len):
    new = ""
    start = 0
    while start < row_len:
        i = start
        while i < len(s):
            new = new + s[i]
            i = i + row_len
    return new


print(reverse_string("hello"))
