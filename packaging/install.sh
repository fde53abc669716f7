#!/bin/sh
# Installs the binary and its completions, or removes them. Each release archive contains this script, and make install runs it.
set -eu

usage() {
  echo "usage: [PREFIX=DIR] [DESTDIR=DIR] $0 [--uninstall]" >&2
  exit 2
}

binary=${BINARY:-$(dirname "$0")/topolens}
stage=${DESTDIR:-}
prefix=${PREFIX:-$HOME/.local}
# Neither make nor every shell expands the tilde in PREFIX=~/tools.
case $prefix in
  \~ | \~/*) prefix=$HOME${prefix#\~} ;;
  /*) ;;
  *) prefix=$PWD/$prefix ;;
esac
prefix=${prefix%/}
data=$prefix/share
if [ "$prefix" = "$HOME/.local" ]; then data=${XDG_DATA_HOME:-$data}; fi

program=$prefix/bin/topolens
for_bash=$data/bash-completion/completions/topolens
for_zsh=$data/zsh/site-functions/_topolens
for_fish=$data/fish/vendor_completions.d/topolens.fish

uninstall() {
  if [ ! -e "$stage$program" ]; then echo "$stage$program does not exist. Set PREFIX to the value that you used to install Topolens." >&2; fi
  for file in "$program" "$for_bash" "$for_zsh" "$for_fish"; do
    if [ -e "$stage$file" ]; then
      rm -f "$stage$file"
      echo "Removed $stage$file"
    fi
  done
}

# put MODE FROM TO
put() {
  if ! { mkdir -p "$(dirname "$stage$3")" && install -m "$1" "$2" "$stage$3"; }; then
    echo "Cannot write $stage$3. Set PREFIX to a folder that you can write to." >&2
    exit 1
  fi
}

put_all() {
  # This also fails if the archive is for another platform, before anything is written.
  version=$("$binary" --version)
  script=$(mktemp)
  trap 'rm -f "$script"' EXIT
  umask 022
  put 755 "$binary" "$program"
  for each in "bash:$for_bash" "zsh:$for_zsh" "fish:$for_fish"; do
    "$binary" completion "${each%%:*}" >"$script"
    put 644 "$script" "${each#*:}"
  done
  echo "Installed $version as $stage$program, with completions for bash, zsh and fish."
}

advise() {
  found=$(command -v topolens || true)
  case :$PATH: in
    *:"$prefix/bin":* | *:"$prefix/bin/":*)
      cmp -s "$found" "$program" || echo "Another topolens comes first on PATH: $found"
      ;;
    *)
      echo "$prefix/bin is not on PATH. Add this line to your shell's profile:"
      case ${SHELL:-} in
        */fish) echo "  fish_add_path \"$prefix/bin\"" ;;
        *) echo "  export PATH=\"$prefix/bin:\$PATH\"" ;;
      esac
      ;;
  esac
  case $prefix:${SHELL:-} in
    /usr/local:*/bash | /usr/local:*/zsh) ;;
    # Unlike bash and fish, zsh does not search any folder in the user's home.
    *:*/zsh) printf 'For completions, add this to ~/.zshrc, before compinit:\n  fpath+=("%s")\n' "${for_zsh%/*}" ;;
    /usr:* | "$HOME/.local":*) ;;
    *:*/fish) printf 'For completions, add this to config.fish:\n  source "%s"\n' "$for_fish" ;;
    *) printf 'For completions, add this to ~/.bashrc:\n  source "%s"\n' "$for_bash" ;;
  esac
}

case $* in
  "")
    put_all
    # Files that are staged for a package are not run from there, so give no advice.
    if [ -z "$stage" ]; then advise; fi
    ;;
  --uninstall) uninstall ;;
  *) usage ;;
esac
