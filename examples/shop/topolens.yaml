# This file lists the Kafka Streams applications in this repository. To see all keys, run: topolens schema
version: 1
applications:
  - id: shop
    descriptions: [topology/shop.txt]
    partitions: 6
