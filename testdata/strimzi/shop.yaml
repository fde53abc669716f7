apiVersion: kafka.strimzi.io/v1
kind: KafkaTopic
metadata:
  name: orders
  labels:
    strimzi.io/cluster: main
spec:
  partitions: 6
---
apiVersion: kafka.strimzi.io/v1
kind: KafkaTopic
metadata:
  name: spend-per-customer
  labels:
    strimzi.io/cluster: main
spec:
  partitions: 6
---
apiVersion: kafka.strimzi.io/v1
kind: KafkaUser
metadata:
  name: shop
  labels:
    strimzi.io/cluster: main
spec:
  authentication:
    type: tls
  authorization:
    type: simple
    acls:
      - resource: {type: topic, name: orders}
        operations: [Read]
      - resource: {type: topic, name: spend-per-customer}
        operations: [Write]
      - resource: {type: topic, name: shop-, patternType: prefix}
        operations: [Create, Read, Write, Delete]
      - resource: {type: group, name: shop}
        operations: [Read]
