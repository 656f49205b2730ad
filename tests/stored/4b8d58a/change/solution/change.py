from coins import count_coins, to_cents


def main():
    price = to_cents(input("Price: "))
    paid = to_cents(input("Paid: "))
    if paid < price:
        print("That is not enough.")
        return
    print("Change:", paid - price, "cents")
    for name, count in count_coins(paid - price).items():
        print(name + ":", count)


if __name__ == "__main__":
    main()
