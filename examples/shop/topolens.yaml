# The Kafka Streams applications of this repository. For the other keys, run: topolens schema
version: 1
applications:
  - id: shop
    descriptions: [topology/shop.txt]
    partitions: 6
