name: Topolens
on:
  pull_request:
  merge_group:
  push:
    branches: [main] # your default branch: runs on this branch fill the cache that every pull request uses
permissions:
  contents: read
  pull-requests: write
concurrency: # so that an older run cannot overwrite the comment
  group: topolens-${{ github.ref }}
  cancel-in-progress: true
jobs:
  topolens:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-java@v5
        with:
          distribution: temurin
          java-version: 21 # the version that builds your application
      - uses: OWNER/topolens@main
        with:
          capture: -o topology -- mvn -B test
