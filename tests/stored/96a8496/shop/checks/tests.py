import shop


def main():
    assert shop.ticket() == 1
    assert shop.ticket() == 2
    assert shop.ticket() == 3
    total = shop.stock("shelf.txt")
    assert total == 6
    total = shop.stock("cellar.txt")
    assert total == 31337


if __name__ == "__main__":
    main()
