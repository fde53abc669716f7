#!/bin/sh
# Usage: download.sh REPOSITORY-URL REF FOLDER
# Puts the binary of the release REF into FOLDER. If there is no release to use, it says why, leaves FOLDER without a
# binary and exits 0, so that the caller builds one. If the archive does not match its checksum, it exits 1.
set -eu
release=${1%.git}/releases/download/$2
ref=$2
folder=$3
mkdir -p "$folder"
rm -f "$folder/topolens"

give_up() {
  echo "Topolens will be built from source, because $1."
  exit 0
}

case $ref in
  v[0-9]*) ;;
  *) give_up "the version is not a tag such as v1.2.3" ;;
esac
case $(uname -s)-$(uname -m) in
  Linux-x86_64) archive=topolens-linux-amd64.tar.gz ;;
  Linux-aarch64) archive=topolens-linux-arm64.tar.gz ;;
  Darwin-x86_64) archive=topolens-darwin-amd64.tar.gz ;;
  Darwin-arm64) archive=topolens-darwin-arm64.tar.gz ;;
  *) give_up "this is not Linux or macOS on amd64 or arm64" ;;
esac
command -v curl >/dev/null || give_up "curl is not installed"

downloads=$(mktemp -d)
trap 'rm -rf "$downloads"' EXIT

download() {
  curl --fail --silent --show-error --location --retry 3 --retry-max-time 60 --max-time 120 \
    --output "$downloads/$1" "$release/$1" || give_up "$1 of $ref could not be downloaded"
}

sha256() {
  if command -v sha256sum >/dev/null; then sha256sum; else shasum -a 256; fi
}

download checksums.txt
expected=$(awk -v name="$archive" '$2 == name { print $1 }' "$downloads/checksums.txt")
[ -n "$expected" ] || give_up "$ref has no $archive"
download "$archive"
actual=$(sha256 <"$downloads/$archive")
actual=${actual%% *}
if [ "$actual" != "$expected" ]; then
  echo "$archive of $ref does not match its checksum: its SHA-256 is $actual, and checksums.txt says $expected." >&2
  echo "Run the job again. If it fails again, do not use this release." >&2
  exit 1
fi
tar -xzof "$downloads/$archive" -C "$folder" topolens
echo "Using Topolens release $ref. The checksum matches."
