from shop import Cart
def cart_of(*prices):
    cart = Cart()
    for price in prices:
        cart.add(price)
    return cart
