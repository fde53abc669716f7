#!/bin/sh
# Names every missing build tool, before the build fails with a less clear message.
set -u
cd "$(dirname "$0")/.." || exit

status=0
lacks() {
  printf 'Building Topolens needs %s\n' "$*" >&2
  status=1
}
has() { command -v "$1" >/dev/null; }

go_wanted=$(sed -n 's/^go //p' go.mod)
if ! has go; then
  lacks "Go $go_wanted or later, and there is no go on PATH."
# Let Go check its own version, because an older Go may download the toolchain that go.mod names.
elif ! said=$(go list -m 2>&1); then
  lacks "Go $go_wanted or later, and $(command -v go) says: $said"
fi
go_status=$status

node_wanted=$(sed -n 's/.*"node": ">=\([0-9]*\)".*/\1/p' web/package.json)
if ! has node; then
  lacks "Node $node_wanted or later for the page, and there is no node on PATH."
elif said=$(node --version) && major=${said%%.*} && [ "${major#v}" -lt "$node_wanted" ]; then
  lacks "Node $node_wanted or later for the page, and $(command -v node) is $said."
elif ! has npm; then
  lacks "npm for the page, and there is no npm on PATH."
fi

if [ "$status" != "$go_status" ]; then echo "To build without Node, run go install ./cmd/topolens, which gives every command except serve and capture." >&2; fi
exit "$status"
