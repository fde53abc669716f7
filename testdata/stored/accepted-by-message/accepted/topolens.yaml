version: 1
defaults:
  fail-on: caution
applications:
  - id: partitions
    descriptions: partitions.txt
    partitions: 12
  - id: resized
    descriptions: resized.txt
    partitions: 12
  - id: kind
    descriptions: kind.txt
    stores: {s: window}
  - id: logging
    descriptions: logging.txt
    stores: {s: unlogged}
  - id: error
    descriptions: error.txt
  - id: dropped
    descriptions: dropped.txt
  - id: site
    descriptions: site.txt
    site: us
  - id: rekeyed
    descriptions: rekeyed.txt
  - id: rewired
    descriptions: rewired.txt
  - id: writer
    descriptions: writer.txt
  - id: route
    descriptions: route.txt
  - id: order
    descriptions: order.txt
  - id: numbers
    descriptions: numbers.txt
  - id: group
    descriptions: group.txt
    group-protocol: streams
  - id: protocol
    descriptions: protocol.txt
    group-protocol: streams
  - id: pattern
    descriptions: pattern.txt
  - id: second
    descriptions: renamed.txt
  - id: reader
    reads: shared
