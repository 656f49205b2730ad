from shop import Cart
cart = Cart()
cart.add(int(input()))
print(cart.total())
