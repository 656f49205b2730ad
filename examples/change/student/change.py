# A made-up submission, with one mistake in coins.py.
import coins


def main():
    price = coins.to_cents(input("Price: "))
    paid = coins.to_cents(input("Paid: "))
    if paid >= price:
        print(f"Change: {paid - price} cents")
        counts = coins.count_coins(paid - price)
        for name in counts:
            print(f"{name}: {counts[name]}")
    else:
        print("That is not enough.")


if __name__ == "__main__":
    main()
