name: Topolens
on:
  pull_request:
  push:
    branches: [main]
permissions:
  contents: read
  pull-requests: write
concurrency:
  group: topolens-${{ github.ref }}
  cancel-in-progress: true
jobs:
  topolens:
    runs-on: ubuntu-latest
    strategy:
      fail-fast: false
      matrix:
        folder: [orders, billing]
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: OWNER/topolens@main
        with:
          working-directory: ${{ matrix.folder }}
          fail-on: caution
