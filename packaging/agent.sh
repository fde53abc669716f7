#!/bin/sh
# Builds the Java agent, and puts its jar where go build embeds it.
# If that fails, it says why, leaves no jar, and exits 0 unless it is given --required. Only topolens capture needs the agent.
set -u
cd "$(dirname "$0")/../internal/host/capture" || exit

# An old jar may not match the Go code that reads its output.
rm -f embedded/topolens-agent.jar
if ! command -v mvn >/dev/null; then
  why="there is no mvn on PATH"
elif mvn -B -q -f agent/pom.xml -Dmaven.test.skip package; then
  exec cp agent/target/topolens-agent.jar embedded/
else
  why="Maven failed"
fi
echo "The Java agent is left out, because $why. Only topolens capture needs it." >&2
echo "To include the agent, install JDK 17 or later and Maven, and build again." >&2
[ "${1-}" != --required ]
