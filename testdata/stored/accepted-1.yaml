version: 1
accepted:
  - application: shop@eu
    rule: store-renamed
    stores: [totals, sums]
    topics: [shop-totals-changelog, shop-sums-changelog]
    what: The store “totals” becomes “sums”.
    reason: The totals may start again.
    base: 0123456789abcdef0123456789abcdef01234567
    date: "2027-01-02"
