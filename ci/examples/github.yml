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
      - uses: OWNER/topolens@main
