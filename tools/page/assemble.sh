#!/bin/sh
# usage: assemble.sh NAME EMBED PAGE.html STYLE.css SCRIPT.js...
# Prints C that defines the string NAME as the page with its style and scripts in place. The page's
# Content-Security-Policy gets their digests, so that it allows those two and nothing else.
set -eu
name=$1 embed=$2 page=$3 style=$4
shift 4
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

# An element's text starts with the newline after its tag.
{ echo && cat "$style"; } >"$scratch/style"
{ printf "\n'use strict';\n" && cat "$@"; } >"$scratch/script"

digest() {
  for byte in $(sha256sum <"$1" | cut -c 1-64 | sed 's/../& /g'); do
    printf '%b' "\\0$(printf %o "0x$byte")"
  done | base64
}

{
  sed "s|@STYLE@|$(digest "$scratch/style")|; s|@SCRIPT@|$(digest "$scratch/script")|" "$page"
  printf '<style>' && cat "$scratch/style" && echo '</style>'
  printf '<script>' && cat "$scratch/script" && echo '</script>'
} >"$scratch/page"
"$embed" "$name" "$scratch/page"
