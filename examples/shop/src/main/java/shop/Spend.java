package shop;

/** What one customer has spent in one window. The store "spend" contains it as JSON. */
record Spend(int orders, long cents) {
  Spend plus(long price) {
    return new Spend(orders + 1, cents + price);
  }
}
