# Publishes what make dist writes as the release of a tag such as v1.2.3.
name: Release

on:
  push:
    tags: ["v[0-9]*"]

permissions:
  contents: write

jobs:
  release:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-go@v6
        with:
          # GoReleaser needs a later patch release than go.mod names.
          go-version: stable
      - uses: actions/setup-node@v5
        with:
          node-version: 22
      # The runner has Maven. The binaries embed the Java agent.
      - uses: actions/setup-java@v5
        with:
          distribution: temurin
          java-version: 17
      - run: make test-go test-dist VERSION="$GITHUB_REF_NAME"
      - name: Publish the files that have a checksum
        working-directory: dist
        env:
          GH_TOKEN: ${{ github.token }}
        run: |
          mapfile -t files < <(awk '{ print $2 }' checksums.txt)
          gh release create "$GITHUB_REF_NAME" --verify-tag --generate-notes \
            --prerelease=${{ contains(github.ref_name, '-') }} checksums.txt "${files[@]}"
