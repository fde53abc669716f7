# The Kafka Streams applications of this repository. For the other keys, run: topolens schema
version: 1
applications:
  - id: shop
    descriptions: [shop.txt]
    site: eu
    partitions:
      '*': 6
      shop.orders.eu: 12
    group-protocol: classic
    ignore:
      - rule: generated-name
        reason: It is deployed
