version: 1
base: origin/main
page: https://example.org/topolens/
defaults:
  site: eu
  partitions: 3
  group-protocol: classic
  reuse-source-topics: true
applications:
  - id: shop
    descriptions: [shop/topology.txt]
    writes: audit
    domain: sales
    subdomain: web
    partitions: {orders: 12}
    stores: {recent: "window:1h"}
    nodes: {enrich: join}
    topics: {old-repartition: own}
    reuse-source-topics: false
    instances: 2
    threads: 4
    principal: User:shop
    exactly-once: true
    creates-topics: false
    dead-letter-topic: dead
    topics-of: {route: "a,b*"}
    strimzi-cluster: main
    strimzi-authentication: tls
    fail-on: caution
    ignore:
      - rule: topic-loop
        about: orders-retry
        reason: The retries are bounded.
  - id: billing
    reads: [invoices]
