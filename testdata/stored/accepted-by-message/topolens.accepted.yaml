# Written by topolens accept. An entry holds for the pull request that adds it, and for no later one.
# In a merge conflict, take the base's file and accept again.
version: 1
accepted:
  - application: partitions
    rule: partitions-changed
    topics: [partitions-s-changelog]
    what: “partitions-s-changelog” has 6 partitions, and would now need 12. The application is expected to fail at start-up.
    reason: It is meant.
    base: 20ccab38b86f75d50e10a1ebbdb99ef11ebf26c4
    date: "2027-01-02T17:49:41.388Z"
  - application: resized
    rule: input-resized
    topics: [r-in]
    what: “r-in” goes from 6 to 12 partitions.
    reason: It is meant.
    base: 20ccab38b86f75d50e10a1ebbdb99ef11ebf26c4
    date: "2027-01-02T17:49:41.388Z"
  - application: kind
    rule: store-kind-changed
    stores: [s]
    topics: [kind-s-changelog]
    what: Store “s” was key-value, and is now window.
    reason: It is meant.
    base: 20ccab38b86f75d50e10a1ebbdb99ef11ebf26c4
    date: "2027-01-02T17:49:41.388Z"
  - application: logging
    rule: store-kind-changed
    stores: [s]
    topics: [logging-s-changelog]
    what: Store “s” no longer has a changelog.
    reason: It is meant.
    base: 20ccab38b86f75d50e10a1ebbdb99ef11ebf26c4
    date: "2027-01-02T17:49:41.388Z"
  - application: error
    rule: error-added
    what: '“bad+name” cannot exist: its name on the cluster holds the illegal character “+”. (invalid-topic-name)'
    reason: It is meant.
    base: 20ccab38b86f75d50e10a1ebbdb99ef11ebf26c4
    date: "2027-01-02T17:49:41.388Z"
  - application: error
    rule: output-added
    topics: [bad+name]
    what: The application now writes “bad+name”.
    reason: It is meant.
    base: 20ccab38b86f75d50e10a1ebbdb99ef11ebf26c4
    date: "2027-01-02T17:49:41.388Z"
  - application: dropped
    rule: error-added
    what: 'The step reduce #6 needs its records by key, but no repartition follows “KSTREAM-PROCESSOR-0000000005”. If that changes the key, the results are wrong. (dropped-repartition)'
    reason: It is meant.
    base: 20ccab38b86f75d50e10a1ebbdb99ef11ebf26c4
    date: "2027-01-02T17:49:41.388Z"
  - application: dropped
    rule: key-may-change
    stores: [s]
    topics: [dropped-s-changelog]
    what: 'Store “s” may get other keys: the step process #5 (after “d-in”) comes before its repartition in only one version, and may change the key.'
    reason: It is meant.
    base: 20ccab38b86f75d50e10a1ebbdb99ef11ebf26c4
    date: "2027-01-02T17:49:41.388Z"
  - application: dropped
    rule: step-crosses-repartition
    topics: [dropped-r-repartition]
    what: 'The step process #5 was before “r-repartition”, and is now behind it. Records that are left in the topic would pass it twice.'
    reason: It is meant.
    base: 20ccab38b86f75d50e10a1ebbdb99ef11ebf26c4
    date: "2027-01-02T17:49:41.388Z"
  - application: site@us
    rule: site-changed
    what: The application was on the site “eu”, and is now on “us”. Its topics and offsets there are others.
    reason: It is meant.
    base: 20ccab38b86f75d50e10a1ebbdb99ef11ebf26c4
    date: "2027-01-02T17:49:41.388Z"
  - application: rekeyed
    rule: store-rekeyed
    stores: [s]
    topics: [rekeyed-s-changelog]
    what: 'Store “s” was keyed by the key from map #1, and would now be by the key from selectKey #2. Its old entries would be in the wrong tasks, or under keys that no longer come.'
    reason: It is meant.
    base: 20ccab38b86f75d50e10a1ebbdb99ef11ebf26c4
    date: "2027-01-02T17:49:41.388Z"
  - application: rekeyed
    rule: topic-rekeyed
    topics: [rekeyed-r-repartition]
    what: 'What goes to “r-repartition” was keyed by the key from map #1, and would now be by the key from selectKey #2.'
    reason: It is meant.
    base: 20ccab38b86f75d50e10a1ebbdb99ef11ebf26c4
    date: "2027-01-02T17:49:41.388Z"
  - application: rewired
    rule: store-rewired
    stores: [s]
    topics: [rewired-s-changelog]
    what: Store “s” was fed by “eu”, and would now be by “us”. It would add the new records to state built from others.
    reason: It is meant.
    base: 20ccab38b86f75d50e10a1ebbdb99ef11ebf26c4
    date: "2027-01-02T17:49:41.388Z"
  - application: rewired
    rule: route-changed
    what: 'The step aggregate #2 (after “us”) was fed by “eu”, and is now fed by “us”.'
    reason: It is meant.
    base: 20ccab38b86f75d50e10a1ebbdb99ef11ebf26c4
    date: "2027-01-02T17:49:41.388Z"
  - application: rewired
    rule: route-changed
    what: 'The step sink #4 (after “eu”) was fed by “us”, and is now fed by “eu”.'
    reason: It is meant.
    base: 20ccab38b86f75d50e10a1ebbdb99ef11ebf26c4
    date: "2027-01-02T17:49:41.388Z"
  - application: writer
    rule: output-still-read
    topics: [shared]
    what: “writer” no longer writes “shared”, and no other application here does. It is still read by “reader”.
    reason: It is meant.
    base: 20ccab38b86f75d50e10a1ebbdb99ef11ebf26c4
    date: "2027-01-02T17:49:41.388Z"
  - application: writer
    rule: output-removed
    topics: [shared]
    what: The application no longer writes “shared”.
    reason: It is meant.
    base: 20ccab38b86f75d50e10a1ebbdb99ef11ebf26c4
    date: "2027-01-02T17:49:41.388Z"
  - application: route
    rule: route-added
    what: 'The step filter #4 (between “t-b” and “t-x”) now gets records from “t-b”.'
    reason: It is meant.
    base: 20ccab38b86f75d50e10a1ebbdb99ef11ebf26c4
    date: "2027-01-02T17:49:41.388Z"
  - application: route
    rule: sub-topologies-renumbered
    what: Sub-topology 2 is now 1.
    reason: It is meant.
    base: 20ccab38b86f75d50e10a1ebbdb99ef11ebf26c4
    date: "2027-01-02T17:49:41.388Z"
  - application: route
    rule: source-moved
    topics: [t-b]
    what: “t-b” was read by Sub-topology 1, and is now read by Sub-topology 0.
    reason: It is meant.
    base: 20ccab38b86f75d50e10a1ebbdb99ef11ebf26c4
    date: "2027-01-02T17:49:41.388Z"
  - application: order
    rule: steps-rewired
    what: 'The step mapValues #1 came after filter #2 (between “m-in” and “m-out”), and now comes after “m-in”.'
    reason: It is meant.
    base: 20ccab38b86f75d50e10a1ebbdb99ef11ebf26c4
    date: "2027-01-02T17:49:41.388Z"
  - application: order
    rule: steps-rewired
    what: 'The step filter #2 came after “m-in”, and now comes after mapValues #1 (between “m-in” and “m-out”).'
    reason: It is meant.
    base: 20ccab38b86f75d50e10a1ebbdb99ef11ebf26c4
    date: "2027-01-02T17:49:41.388Z"
  - application: numbers
    rule: input-added
    topics: [n-b]
    what: The application now reads “n-b”.
    reason: It is meant.
    base: 20ccab38b86f75d50e10a1ebbdb99ef11ebf26c4
    date: "2027-01-02T17:49:41.388Z"
  - application: numbers
    rule: output-added
    topics: [n-y]
    what: The application now writes “n-y”.
    reason: It is meant.
    base: 20ccab38b86f75d50e10a1ebbdb99ef11ebf26c4
    date: "2027-01-02T17:49:41.388Z"
  - application: numbers
    rule: sub-topologies-renumbered
    what: Sub-topology 0 is now 1.
    reason: It is meant.
    base: 20ccab38b86f75d50e10a1ebbdb99ef11ebf26c4
    date: "2027-01-02T17:49:41.388Z"
  - application: group
    rule: group-refuses
    what: The inputs, internal topics or sub-topologies differ, so the new version cannot join the old group, even after every instance has stopped. It fails with “Topology updates are not supported yet”.
    reason: It is meant.
    base: 20ccab38b86f75d50e10a1ebbdb99ef11ebf26c4
    date: "2027-01-02T17:49:41.388Z"
  - application: group
    rule: input-added
    topics: [g-b]
    what: The application now reads “g-b”.
    reason: It is meant.
    base: 20ccab38b86f75d50e10a1ebbdb99ef11ebf26c4
    date: "2027-01-02T17:49:41.388Z"
  - application: protocol
    rule: protocol-changed
    what: group.protocol goes from classic to streams.
    reason: It is meant.
    base: 20ccab38b86f75d50e10a1ebbdb99ef11ebf26c4
    date: "2027-01-02T17:49:41.388Z"
  - application: pattern
    rule: input-added
    what: The application now reads the pattern “events-.*”.
    reason: It is meant.
    base: 20ccab38b86f75d50e10a1ebbdb99ef11ebf26c4
    date: "2027-01-02T17:49:41.388Z"
  - application: pattern
    rule: output-added
    topics: [q-y]
    what: The application now writes “q-y”.
    reason: It is meant.
    base: 20ccab38b86f75d50e10a1ebbdb99ef11ebf26c4
    date: "2027-01-02T17:49:41.388Z"
  - application: second
    rule: prefix-changed
    what: 'The application id was “first”, and is now “second”. That is another application: its stores start empty, and it has no offsets, so by default it reads every input again.'
    reason: It is meant.
    base: 20ccab38b86f75d50e10a1ebbdb99ef11ebf26c4
    date: "2027-01-02T17:49:41.388Z"
  - application: retired
    rule: application-removed
    what: “retired” is no longer in topolens.yaml, so nothing checks it.
    reason: It is meant.
    base: 20ccab38b86f75d50e10a1ebbdb99ef11ebf26c4
    date: "2027-01-02T17:49:41.388Z"
