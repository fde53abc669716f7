# Written by topolens accept. An entry holds for the pull request that adds it, and for no later one.
# In a merge conflict, take the base's file and accept again.
version: 1
accepted:
  - application: shop@eu
    rule: store-renamed
    stores: [spend, totals]
    topics: [shop-spend-changelog, shop-totals-changelog]
    what: 'Store “spend” of aggregate #2 (between “shop.orders.eu” and “shop.spend”) is now called “totals”. It would start empty, with no error.'
    reason: The totals start again
    base: bba6e7781bc3572c95a2b388c3f76b1d4003f291
    date: "2027-01-03T01:43:15.833Z"
