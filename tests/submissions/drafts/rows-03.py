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
        start = start + 1
    return new


def parse_word(line, n):
    start = 0
    for i in range(n):
        start = line.find(" ", start) + 1
    word = ""
    while line[start] != " ":
        word = word + line[start]
        start = start + 1
    return word


print(transpose_string("ABCD", 2))
print(parse_word("A B C", 1))
